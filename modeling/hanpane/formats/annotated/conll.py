"""CoNLL column files: one word a line, a blank line between sentences, and the tag in the last column."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import IO

from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.formats.building import shown
from hanpane.formats.context import UNTYPED, on_one_line
from hanpane.formats.sentences import sentence_spans
from hanpane.formats.sources.source import Malformed, Source, check_size

MAX_WORDS = 2_000_000

_TAG = re.compile(r"([BIESLUM])(?:[-_](.+))?", re.IGNORECASE | re.ASCII)
_BRACKETS = re.compile(r"(?:\(([^()*]+))?\*?(\))?")
_STATED_ID = re.compile(r"-DOCSTART-\s+\((.*)\)(?:\s+O)?")
_ONTONOTES_BEGIN = re.compile(r"#begin document \(?(.*?)\)?(?:; part (\S+))?")
_WORD = re.compile(r"\w+|\S")
_ONTONOTES_WORD, _ONTONOTES_ENTITY = 3, 10


class TaggedWords:
    """Collects one document's words and tags."""

    def __init__(self, document_id: str | None) -> None:
        self.id = document_id
        self.pieces: list[str] = []
        self.words: list[tuple[int, int]] = []
        self.mentions: list[Mention] = []
        self.open: Mention | None = None
        self.length = 0
        self.in_sentence = False

    def add(self, word: str, prefix: str, kind: str) -> None:
        if self.words:
            self.pieces.append(" " if self.in_sentence else "\n")
            self.length += 1
        self.in_sentence = True
        start, self.length = self.length, self.length + len(word)
        self.pieces.append(word)
        self.words.append((start, self.length))
        if prefix in "IMEL" and self.open and self.open.type == kind:
            self.open.end = self.length
        elif prefix != "O":
            self.open = Mention(start, self.length, "", kind)
            self.mentions.append(self.open)
        if prefix in "OELSU":
            self.open = None

    def end_sentence(self) -> None:
        self.in_sentence, self.open = False, None

    def document(self, number: int) -> Document:
        text = "".join(self.pieces)
        for mention in self.mentions:
            mention.text = text[mention.start : mention.end]
        return Document(self.id or str(number), text, self.mentions, words=self.words)


def read(source: Source) -> Iterator[Document]:
    # A file's first document often comes without the mark, as in CoNLL-2003, so the mark is looked for ahead.
    marked = re.search(r"(?m)^(?:-DOCSTART-|#begin document)", source.head_text()) is not None
    builder = TaggedWords(None)
    word_column = _word_column(source.head_text())
    count = width = 0
    ontonotes = False
    for raw in source.lines():
        line = raw.strip(" \t\r\n")
        begin = _ONTONOTES_BEGIN.fullmatch(line) if line.startswith("#begin document") else None
        if begin or line.startswith("-DOCSTART-"):
            if builder.words or builder.id:
                count += 1
                yield builder.document(count)
            stated = _STATED_ID.fullmatch(line)
            builder = TaggedWords("#".join(filter(None, begin.groups())) if begin else stated and stated[1])
            marked, ontonotes = True, bool(begin)
        elif not line or (ontonotes and line.startswith("#end document")):
            if ontonotes and builder.open:
                raise Malformed(f"the sentence ends inside the brackets of {shown(builder.open.type)}")
            builder.end_sentence()
            ontonotes = ontonotes and not line
            if not marked and builder.words:
                count += 1
                yield builder.document(count)
                builder = TaggedWords(None)
        elif line == "O" and raw[0] in " \t":
            continue  # Some tokenisers make a word of a space.
        elif ontonotes:
            builder.add(*_ontonotes_word(line.split(), builder.open))
        else:
            fields = [field.strip(" ") for field in line.split("\t")] if "\t" in line else re.split(" +", line)
            tag = parse_tag(fields[-1]) if len(fields) > 1 else None
            if line.startswith("#") and not tag and not builder.in_sentence:
                continue  # a comment
            width = width or len(fields)
            if not tag and (source.options.annotated or len(fields) < max(width, word_column + 1)):
                raise Malformed(f"expected a word and, last, a tag such as O or B-Chemical, but found {shown(line)}")
            builder.add(fields[word_column], *(tag or ("O", "")))
        check_size(builder.length)
        if len(builder.words) > MAX_WORDS:
            raise Malformed(f"one document is over the limit of {MAX_WORDS:,} words; split it with -DOCSTART- lines")
    if ontonotes:
        raise Malformed("the file ends before '#end document'; it is cut off")
    if builder.words or builder.id:
        yield builder.document(count + 1)


def _word_column(head: str) -> int:
    """Return 1 if the first column only numbers the words of each sentence, else 0."""
    rows = [row for line in head.splitlines()[:20] if (row := line.split()) and row[0][0] not in "#-"][:3]
    numbers = "".join(row[0] + " " for row in rows if len(row) > 2)
    return int(numbers in ("1 2 3 ", "1 2 1 ", "1 1 2 ", "0 1 2 ", "0 1 0 ", "0 0 1 "))


def parse_tag(tag: str) -> tuple[str, str] | None:
    if tag in ("O", "o"):
        return "O", ""
    match = _TAG.fullmatch(tag)
    return (match[1].upper(), "" if match[2] in (None, UNTYPED) else match[2]) if match else None


def _ontonotes_word(fields: list[str], open_mention: Mention | None) -> tuple[str, str, str]:
    """Turn a row whose entity column is "(PERSON*", "*", "*)" or "(GPE)" into a word and a BIOES tag."""
    brackets = _BRACKETS.fullmatch(fields[_ONTONOTES_ENTITY]) if len(fields) > _ONTONOTES_ENTITY else None
    if not brackets or (brackets[1] and open_mention) or (brackets[2] and not (brackets[1] or open_mention)):
        raise Malformed("expected the word in column 4 and matching entity brackets in column 11")
    word, (kind, closes) = fields[_ONTONOTES_WORD], brackets.groups()
    if kind:
        return word, "S" if closes else "B", kind
    return (word, "E" if closes else "I", open_mention.type) if open_mention else (word, "O", "")


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    """Write words and IOB2 tags. A word is cut where a mention begins or ends inside it."""
    for document in documents:
        words = _cut_words(document)
        starts = [start for start, _ in words]
        tags = _tags(document, starts)
        sentence_starts = {bisect_left(starts, start) for start, _ in sentence_spans(document)}
        lines = [f"-DOCSTART- ({on_one_line(document.id)})\tO\n"]
        for index, (start, end) in enumerate(words):
            gap = "\n" if index in sentence_starts else ""
            lines.append(f"{gap}{document.text[start:end]}\t{tags[index]}\n")
        out.write(("".join(lines) + "\n").encode())


def _cut_words(document: Document) -> list[tuple[int, int]]:
    cuts = sorted({offset for mention in document.mentions for offset in (mention.start, mention.end)})
    words: list[tuple[int, int]] = []
    for start, end in document.words or (match.span() for match in _WORD.finditer(document.text)):
        words += pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end])
    return words


def _tags(document: Document, word_starts: list[int]) -> list[str]:
    tags = ["O"] * len(word_starts)
    for mention in document.mentions:
        kind = on_one_line(mention.type).strip() or UNTYPED
        first = bisect_left(word_starts, mention.start)
        for index in range(first, bisect_left(word_starts, mention.end)):
            if tags[index] != "O":
                raise HanpaneError(
                    f"in document {shown(document.id)}, {shown(mention.text)} overlaps another mention, "
                    "which CoNLL cannot hold; choose another output format"
                )
            tags[index] = f"{'B' if index == first else 'I'}-{kind}"
    return tags
