"""The lexicon that a run starts with."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hanpane.documents import Document
from hanpane.formats import read_documents
from hanpane.indexing.sources import chemical_names
from hanpane.models.lexicon import Lexicon
from hanpane.models.name_lists import NameLists
from hanpane.models.words import word_key
from hanpane.training.recipe import LexiconRecipe, Recipe

_NAME_LISTS = {"pubchem": 0, "mesh": 1, "chebi": 2, "drugbank": 2}
_DOCUMENTS_COUNTED = 20_000  # from each source
_MAX_CHARACTERS = 254
# A trained model already spells rarer words out.
_USES_TO_EARN_A_NEW_WORD = 3


def starting_lexicon(recipe: Recipe, sources: Sequence[Sequence[Document]], pretrained_words: list[str]) -> Lexicon:
    """An earlier model's or the pretrained words come first; the commonest others fill what room is left."""
    if recipe.starting_model:
        base = recipe.starting_model.lexicon()
        if recipe.keep:  # the model that it rehearses with reads the same words
            return base
    else:
        is_split = all(document.words is not None for source in sources for document in source)
        base = Lexicon(pretrained_words, [], keeps_given_words=is_split)
    forms: Counter[str] = Counter()
    for source in sources:
        for document in source[:: len(source) // _DOCUMENTS_COUNTED + 1]:
            forms.update(base.split(document.text, document.words).forms)
    keys: Counter[str] = Counter()
    characters: Counter[str] = Counter()
    for form, count in forms.items():
        keys[word_key(form)] += count
        for character in form:
            characters[character] += count

    fewest = _USES_TO_EARN_A_NEW_WORD if recipe.start_from else 1
    words = list(dict.fromkeys([*base.words, *(key for key, count in keys.most_common() if count >= fewest)]))
    words = words[: max(recipe.lexicon.max_words, len(base.words))]
    settings = recipe.lexicon
    if recipe.start_from:
        further = list(_further_names(settings, base.sizes["num_name_lists"]))
        names = NameLists.build(further, base.names) if further else base.names
        return Lexicon(words, base.characters, names, keeps_given_words=base.keeps_given_words)

    names = NameLists.build(_listed_names(settings)) if settings.synonyms or settings.name_lists else None
    # Characters seen once stay unknown, so that the unknown character is trained too.
    alphabet = [character for character, count in characters.most_common(_MAX_CHARACTERS) if count > 1]
    return Lexicon(words, alphabet, names, keeps_given_words=base.keeps_given_words)


def _listed_names(settings: LexiconRecipe) -> Iterator[tuple[int, str]]:
    if settings.synonyms:
        yield from ((_NAME_LISTS[source], name) for source, name in chemical_names(settings.synonyms))
    yield from _further_names(settings, 0)


def _further_names(settings: LexiconRecipe, lists_held: int) -> Iterator[tuple[int, str]]:
    """The names of `name_lists`, but for those lists that a model has already. The synonyms' lists come first."""
    for number, path in enumerate(settings.name_lists, max(_NAME_LISTS.values()) + 1 if settings.synonyms else 0):
        if number >= lists_held:
            (listed,) = read_documents(path, format="text")
            yield from ((number, name) for name in listed.text.splitlines())
