"""The document and mention types that pass between all parts of the package."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Identity(NamedTuple):
    """Which compound a name is. `ids` are such as "MESH:D014508", "CID:1176" and "CHEBI:16199".

    A linked `Mention` has these fields under the same names. Every reader and writer takes them from here.
    """

    ids: tuple[str, ...]
    name: str
    inchikey: str | None = None
    smiles: str | None = None
    formula: str | None = None
    evidence: str | None = None

    @property
    def is_specific(self) -> bool:
        """Whether this is known to be one compound rather than a class."""
        return bool(self.inchikey or self.smiles) or any(id.startswith(("CID:", "MESH:C")) for id in self.ids)

    @property
    def mesh(self) -> tuple[str, ...]:
        return tuple(id for id in self.ids if id.startswith("MESH:"))


IDENTITY_FIELDS = Identity._fields
# All but `ids`: each is one string, or None.
IDENTITY_DETAILS = IDENTITY_FIELDS[1:]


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
    formula: str | None = None
    evidence: str | None = None

    def identify(self, identity: Identity | None) -> None:
        """Take on an identity. With None, the mention counts as linked to nothing."""
        self.ids = list(identity.ids) if identity else []
        for name in IDENTITY_DETAILS:
            setattr(self, name, getattr(identity, name, None) or None)


@dataclass(slots=True)
class Section:
    """A stretch of a document that its source sets apart: a title, a part under a heading, a page."""

    start: int
    end: int
    name: str | None = None
    page: int | None = None


@dataclass(slots=True)
class Block:
    """Whole lines that are not plain paragraphs: a "title", a "heading" or a "table".

    A table has one line a row and a tab between cells. A spanned cell is followed by empty ones, so columns line up.
    """

    start: int
    end: int
    kind: str


class Definition(NamedTuple):
    """A short form and the long form that it stands for, with where each starts in the text."""

    short: str
    long: str
    short_start: int
    long_start: int

    @property
    def short_end(self) -> int:
        return self.short_start + len(self.short)

    @property
    def long_end(self) -> int:
        return self.long_start + len(self.long)


@dataclass(slots=True)
class Document:
    """A text with its mentions, which are ordered by offset."""

    id: str
    text: str
    mentions: list[Mention] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    # The (start, end) of each word, for corpora that come already split.
    words: list[tuple[int, int]] | None = None
    # What the source says of it: "title", "doi", "date", "file", and any columns that the user carries through.
    metadata: dict[str, str] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    # The abbreviations that the text defines. One stage of tagging finds them for those that follow.
    definitions: list[Definition] = field(default_factory=list, repr=False, compare=False)
