"""The document and mention types that pass between all parts of the package."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Mention:
    """A name in a document. Offsets count code points, and `document.text[start:end] == text`."""

    start: int
    end: int
    text: str
    type: str
    score: float | None = None
    # None until linked; then such as ["MESH:D014508", "CID:1176"], best first within each source.
    ids: list[str] | None = None
    name: str | None = None
    inchikey: str | None = None
    smiles: str | None = None


@dataclass(slots=True)
class Section:
    """A stretch of a document that its source sets apart: a title, a part under a heading, a page."""

    start: int
    end: int
    name: str | None = None
    page: int | None = None


@dataclass(slots=True)
class Document:
    """A text with its mentions, which are ordered by offset."""

    id: str
    text: str
    mentions: list[Mention] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    # The (start, end) of each word, for corpora that come already split.
    words: list[tuple[int, int]] | None = None
