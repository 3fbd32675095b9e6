"""Swapping compounds' names: for another of the same compound (+P), or for a random compound's (-P)."""

import heapq
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random

from hanpane.corpora.replacement_names import is_held_out, name_key, usable_names
from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.formats.sentences import sentence_spans
from hanpane.indexing.sources import Compound
from hanpane.models.plain_text import plain_string

SAME_COMPOUND, RANDOM_COMPOUND = FORMS = ("+P", "-P")
_NAMES_A_COMPOUND = 8  # sources list the best known first
_RANDOM_COMPOUNDS = 50_000
_WORDS_A_NAME = 5
_CHUNK = re.compile(r"\S+")
_PUNCTUATION = ".,;:!?\"'"


class Synonyms:
    """The part of a synonym source that some text needs, read in one pass.

    Memory grows with the names that `is_wanted` accepts, and not with the source.
    """

    def __init__(
        self, compounds: Iterable[Compound], is_wanted: Callable[[str], bool], *, seed: int, held_out: float = 0.0
    ) -> None:
        self._entries: dict[str, tuple[int, list[str]]] = {}
        random = Random(seed)
        sample: list[tuple[float, list[str]]] = []
        for compound in compounds:
            if compound.kind != "chemical" or is_held_out(compound, held_out):
                continue
            draw = random.random()
            is_drawn = len(sample) < _RANDOM_COMPOUNDS or draw > sample[0][0]
            if not (is_drawn or any(map(is_wanted, map(name_key, compound.names)))):
                continue
            names = usable_names(compound)
            best = names[:_NAMES_A_COMPOUND]
            if is_drawn and names:
                (heapq.heappush if len(sample) < _RANDOM_COMPOUNDS else heapq.heapreplace)(sample, (draw, best))
            for rank, key in enumerate(map(name_key, names)):
                # Of several compounds with one name, it means the one that lists it earliest.
                if is_wanted(key) and (key not in self._entries or rank < self._entries[key][0]):
                    self._entries[key] = rank, best
        if not sample:
            raise HanpaneError("the synonym source holds no usable chemical names")
        self._random_compounds = [names for _, names in sample]
        self._first_words = {_bare(key.partition(" ")[0]) for key in self._entries}

    def other_name(self, name: str, form: str, random: Random) -> str | None:
        if form == RANDOM_COMPOUND:
            return random.choice(random.choice(self._random_compounds))
        key = name_key(name)
        others = [other for other in self._entries.get(key, (0, []))[1] if name_key(other) != key]
        return random.choice(others) if others else None

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """The longest matches, left to right. Each fills the room between two spaces, but for punctuation."""
        chunks = list(_CHUNK.finditer(text))
        reached = 0
        for number, chunk in enumerate(chunks):
            if chunk.start() < reached or _bare(name_key(chunk[0])) not in self._first_words:
                continue
            for last in reversed(chunks[number : number + _WORDS_A_NAME]):
                start, end = _trimmed(text, chunk.start(), last.end())
                if name_key(text[start:end]) in self._entries:
                    yield start, end
                    reached = end
                    break


class Phrases:
    """Says whether a name may occur in some texts, from their words and pairs of words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words: set[str] = set()
        self._pairs: set[int] = set()
        for text in texts:
            words = list(map(_bare, plain_string(text).lower().split()))
            self._words.update(words)
            self._pairs.update(map(hash, pairwise(words)))

    def may_hold(self, key: str) -> bool:
        first, _, rest = key.partition(" ")
        return _bare(first) in self._words and (
            not rest or self._pairs.issuperset(map(hash, pairwise(map(_bare, key.split()))))
        )


def swapped(document: Document, names: Sequence[str | None]) -> Document:
    """Write each name in place of its mention, which becomes untyped. None leaves a mention as it is."""
    text, mentions, position = "", [], 0
    for mention, name in zip(document.mentions, names, strict=True):
        if mention.start < position:  # inside the one before
            continue
        text += document.text[position : mention.start]
        written = name or document.text[mention.start : mention.end]
        if name and not text and mention.text.istitle() and name[:3].isalpha():
            written = name[0].upper() + name[1:]
        mentions.append(Mention(len(text), len(text) + len(written), written, "" if name else mention.type))
        text += written
        position = mention.end
    return Document(document.id, text + document.text[position:], mentions)


def sentences_of(document: Document) -> Iterator[Document]:
    for number, (start, end) in enumerate(sentence_spans(document)):
        inside = [mention for mention in document.mentions if start <= mention.start and mention.end <= end]
        inside.sort(key=lambda mention: (mention.start, -mention.end))
        mentions = [replace(mention, start=mention.start - start, end=mention.end - start) for mention in inside]
        yield Document(f"{document.id}.{number}", document.text[start:end], mentions)


def virtual_examples(
    documents: Sequence[Document], compounds: Iterable[Compound], form: str, *, seed: int, held_out: float = 0.0
) -> list[Document]:
    """Swapped copies of annotated sentences: of all for -P, and for +P of those with a name that has a synonym."""
    keys = {name_key(mention.text) for document in documents for mention in document.mentions}
    synonyms = Synonyms(compounds, keys.__contains__, seed=seed, held_out=held_out)
    random = Random(seed)
    copies = []
    for document in documents:
        for sentence in sentences_of(document):
            names = [synonyms.other_name(mention.text, form, random) for mention in sentence.mentions]
            if form == RANDOM_COMPOUND or any(names):
                copies.append(swapped(sentence, names))
    return copies


def _bare(word: str) -> str:
    return word.strip(_PUNCTUATION + "()")


def _closes_early(phrase: str) -> bool:
    """Whether the bracket that opens a phrase closes before its end, as in "(+)-catechin"."""
    return 0 in accumulate((character == "(") - (character == ")") for character in phrase[:-1])


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Leave out punctuation, and brackets that are not the name's own."""
    while start < end:
        phrase = text[start:end]
        if phrase[-1] in _PUNCTUATION or (phrase[-1] == ")" and phrase.count(")") > phrase.count("(")):
            end -= 1
        elif phrase[0] in _PUNCTUATION or (phrase[0] == "(" and not _closes_early(phrase)):
            start += 1
        else:
            break
    return start, end
