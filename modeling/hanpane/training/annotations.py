"""Finding the annotations that a word tagger cannot learn exactly as they are given."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hanpane.documents import Document, Mention
from hanpane.models.lexicon import Lexicon
from hanpane.models.words import BREAK
from hanpane.training.collator import covered_words

OVERLAPPING = "overlap a longer or earlier one, and are left out"
MISALIGNED = "start or end off a word's edge, and are fitted to the words that they touch"
EMPTY = "cover no word, and are left out"
BROKEN = "cross a tab or an empty line, which no predicted mention does"
TOO_LONG = "are longer than a training window, and are left out"
_EXAMPLES = 5


class Problem(NamedTuple):
    kind: str
    document_id: str
    mention: Mention

    def __str__(self) -> str:
        return f"document {self.document_id}, {self.mention.start}-{self.mention.end}: {self.mention.text[:80]!r}"


def find_problems(documents: Iterable[Document], lexicon: Lexicon, window_words: int) -> Iterator[Problem]:
    for document in documents:
        words = lexicon.split(document.text, document.words)
        taken = bytearray(len(words.forms))
        for mention in sorted(document.mentions, key=lambda mention: mention.start - mention.end):
            first, stop = covered_words(words, mention)
            if first >= stop:
                yield Problem(EMPTY, document.id, mention)
            elif any(taken[first:stop]):
                yield Problem(OVERLAPPING, document.id, mention)
            else:
                taken[first:stop] = b"\1" * (stop - first)
                if stop - first > window_words:
                    yield Problem(TOO_LONG, document.id, mention)
                elif (words.starts[first], words.ends[stop - 1]) != (mention.start, mention.end):
                    yield Problem(MISALIGNED, document.id, mention)
                elif BREAK in words.gaps[first + 1 : stop]:
                    yield Problem(BROKEN, document.id, mention)


def describe_problems(problems: Iterable[Problem], source: str, *, examples: int | None = _EXAMPLES) -> Iterator[str]:
    by_kind: dict[str, list[Problem]] = {}
    for problem in problems:
        by_kind.setdefault(problem.kind, []).append(problem)
    for kind, members in by_kind.items():
        yield f"{source}: {len(members):,} annotations {kind}:"
        yield from (f"  {problem}" for problem in members[:examples])
        if examples and len(members) > examples:
            yield "  ... (hanpane train --check lists them all)"
