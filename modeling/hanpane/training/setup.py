"""The model and the tokenizer that a run starts with."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForTokenClassification

import hanpane.auto  # noqa: F401
from hanpane.documents import Document
from hanpane.errors import InputError
from hanpane.linking.sources import chemical_names
from hanpane.models.configuration import HanPaNEConfig
from hanpane.models.decoder_words import SPECIAL_TARGETS
from hanpane.models.lexicon import SPECIAL_WORDS, Lexicon
from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification
from hanpane.models.name_lists import NameLists
from hanpane.models.tokenization import HanPaNETokenizer
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.models.words import word_key
from hanpane.training.language_models import CharacterLM
from hanpane.training.paraphrase_task import Pair, commonest_target_words
from hanpane.training.recipe import CONFIGS, Recipe
from hanpane.training.word_vectors import read_word_vectors

_NAME_LISTS = {"pubchem": 0, "mesh": 1, "chebi": 2, "drugbank": 2}
_DOCUMENTS_COUNTED = 20_000  # from each source
_MAX_CHARACTERS = 254
_DECODER_SIZES = ("decoder_hidden_size", "decoder_vocab_size")


def starting_point(
    recipe: Recipe, sources: Sequence[Sequence[Document]]
) -> tuple[WordTaggerForTokenClassification, HanPaNETokenizer]:
    """A new model has no decoder yet: see `settle_decoder`."""
    fields = {name: value for name, value in recipe.model.items() if name not in _DECODER_SIZES}
    if recipe.start_from:
        model = AutoModelForTokenClassification.from_pretrained(recipe.start_from, dtype=torch.float32, **fields)
        return model, HanPaNETokenizer.from_pretrained(recipe.start_from)

    settings = recipe.lexicon
    vectors = read_word_vectors(settings.word_vectors, settings.max_words) if settings.word_vectors else {}
    lexicon = _build_lexicon(recipe, sources, list(vectors))
    types = sorted({mention.type for source in sources for document in source for mention in document.mentions} - {""})
    defaults: dict[str, Any] = {"mention_types": types} if types else {}
    language_models = _language_models(recipe)
    if recipe.model_type == HanPaNEConfig.model_type:
        fields |= {"decoder_hidden_size": 0, "lm_hidden_size": 0}
    if language_models:
        lstm = language_models[0].lstm
        fields |= {"lm_embedding_size": lstm.input_size, "lm_hidden_size": lstm.hidden_size}
    config = CONFIGS[recipe.model_type](**{**defaults, **fields, **lexicon.sizes})
    if vectors:
        table = np.stack(list(vectors.values()))
        config.word_embedding_size = table.shape[1]
    model = AutoModelForTokenClassification.from_config(config)
    if vectors:
        if settings.vector_length:
            table *= settings.vector_length / np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-6)
        model.get_input_embeddings().weight.data[len(SPECIAL_WORDS) :][: len(table)] = torch.from_numpy(table)
    if language_models:
        language_models[0].copy_into(model.model.strings.forwards, lexicon.characters)
        language_models[1].copy_into(model.model.strings.backwards, lexicon.characters)
    return model, HanPaNETokenizer(lexicon=lexicon)


def settle_decoder(
    model: HanPaNEForTokenClassification, recipe: Recipe, pairs: Sequence[Pair], lexicon: Lexicon
) -> None:
    """Keep a model's decoder if it is what the recipe asks for. Without pairs it would go stale, so it is dropped."""
    asked = {name: recipe.model[name] for name in _DECODER_SIZES if name in recipe.model}
    if not pairs:
        model.drop_decoder()
    elif not model.config.decoder_words or any(getattr(model.config, name) != asked[name] for name in asked):
        count = max(asked.get("decoder_vocab_size", HanPaNEConfig.decoder_vocab_size) - len(SPECIAL_TARGETS), 1)
        size = asked.get("decoder_hidden_size", 2 * model.config.hidden_size)
        model.add_decoder(commonest_target_words(pairs, lexicon, count), size)


def _language_models(recipe: Recipe) -> list[CharacterLM]:
    if (files := recipe.language_models) is None:
        return []
    models = [CharacterLM.load(files.forward, backward=False), CharacterLM.load(files.backward, backward=True)]
    if len({(model.lstm.input_size, model.lstm.hidden_size) for model in models}) > 1:
        raise InputError(files.backward, f"its sizes differ from those of {files.forward}")
    size = models[0].lstm.hidden_size
    if (asked := recipe.model.get("lm_hidden_size", size)) != size:
        raise InputError(files.forward, f"its size is {size}, but the recipe's model.lm_hidden_size is {asked}")
    return models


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
