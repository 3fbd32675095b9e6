"""The model and the tokenizer that a run starts with."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModelForTokenClassification

import hanpane.auto  # noqa: F401
from hanpane.documents import Document
from hanpane.linking.sources import chemical_names
from hanpane.models.lexicon import SPECIAL_WORDS, Lexicon
from hanpane.models.name_lists import NameLists
from hanpane.models.tokenization import HanPaNETokenizer
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.models.words import word_key
from hanpane.training.recipe import CONFIGS, Recipe
from hanpane.training.word_vectors import read_word_vectors

_NAME_LISTS = {"pubchem": 0, "mesh": 1, "chebi": 2, "drugbank": 2}
_DOCUMENTS_COUNTED = 20_000  # from each source
_MAX_CHARACTERS = 254


def starting_point(
    recipe: Recipe, sources: Sequence[Sequence[Document]]
) -> tuple[WordTaggerForTokenClassification, HanPaNETokenizer]:
    if recipe.start_from:
        model = AutoModelForTokenClassification.from_pretrained(recipe.start_from, dtype=torch.float32, **recipe.model)
        return model, HanPaNETokenizer.from_pretrained(recipe.start_from)

    settings = recipe.lexicon
    vectors = read_word_vectors(settings.word_vectors, settings.max_words) if settings.word_vectors else {}
    lexicon = _build_lexicon(recipe, sources, list(vectors))
    types = sorted({mention.type for source in sources for document in source for mention in document.mentions} - {""})
    fields = {"mention_types": types} if types else {}
    config = CONFIGS[recipe.model_type](**{**fields, **recipe.model, **lexicon.sizes})
    if vectors:
        table = np.stack(list(vectors.values()))
        config.word_embedding_size = table.shape[1]
    model = AutoModelForTokenClassification.from_config(config)
    if vectors:
        if settings.vector_length:
            table *= settings.vector_length / np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-6)
        model.get_input_embeddings().weight.data[len(SPECIAL_WORDS) :][: len(table)] = torch.from_numpy(table)
    return model, HanPaNETokenizer(lexicon=lexicon)


def _build_lexicon(recipe: Recipe, sources: Sequence[Sequence[Document]], pretrained_words: list[str]) -> Lexicon:
    """The pretrained words come first; the commonest other words of the training text fill what room is left."""
    is_split = all(document.words is not None for source in sources for document in source)
    splitter = Lexicon(pretrained_words, [], keeps_given_words=is_split)
    forms: Counter[str] = Counter()
    for source in sources:
        for document in source[:: len(source) // _DOCUMENTS_COUNTED + 1]:
            forms.update(splitter.split(document.text, document.words).forms)
    keys: Counter[str] = Counter()
    characters: Counter[str] = Counter()
    for form, count in forms.items():
        keys[word_key(form)] += count
        for character in form:
            characters[character] += count

    words = list(dict.fromkeys([*pretrained_words, *(key for key, _ in keys.most_common())]))
    names = None
    if recipe.lexicon.synonyms:
        names = NameLists.build((_NAME_LISTS[source], name) for source, name in chemical_names(recipe.lexicon.synonyms))
    # Characters seen once stay unknown, so that the unknown character is trained too.
    alphabet = [character for character, count in characters.most_common(_MAX_CHARACTERS) if count > 1]
    return Lexicon(words[: recipe.lexicon.max_words], alphabet, names, keeps_given_words=is_split)
