"""Finding the id, the text and the metadata among the named fields of a table or a JSON object."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from hanpane.documents import Document
from hanpane.formats.building import find_doi, iso_date, join_parts, shown
from hanpane.formats.records.workbook import cell_text
from hanpane.formats.sources.source import Malformed, Options, UnknownKind

# A column is text if it has prose in this many rows from the top, or from the row in which prose first appears.
ROWS_AHEAD = 200
# Best first, as `_key` spells them. They cover PubMed, Scopus, Web of Science, Zotero, EndNote and patent exports.
_IDS = ("id", "documentid", "docid", "pmid", "pubmedid", "pmcid", "doi")
_OTHER_IDS = ("publicationnumber", "patentnumber", "publication", "displaykey", "eid", "ut(uniquewosid)")
_TITLES = ("title", "articletitle", "documenttitle", "ti")
_ABSTRACTS = ("abstract", "abstracttext", "abstractnote", "ab")
_BODIES = ("text", "fulltext", "body", "content")
_DOIS = ("doi", "di")
_DATES = ("publicationdate", "date", "firstpublicationdate", "publicationyear", "year", "pubyear", "py")
# Text, however short, beside one of the above.
_FURTHER_TEXT = re.compile(
    r"(?:first|independent|main)?claims?\d*|description|summary|examples?|methods|results|conclusions?"
)
# These can read like sentences, but say who wrote a work and where it stands, not what it says.
_BIBLIOGRAPHIC = re.compile(
    r"(?:book|group|first)*(?:authors?|editors?)(?:fullnames|withaffiliations|string)?|affiliations?|funding.*|sponsors?"
    r"|(?:correspondence|reprint|publisher|email)?address(?:es)?|(?:cited)?references|citation|(?:author|index)?keywords(?:plus)?"
    r"|meshterms|(?:manual|automatic)tags|(?:abbreviated)?(?:source|journal|publication|series|bookseries|short|container|collection)title|journal(?:/book)?"
    r"|source|publisher|conference(?:name|title|location|sponsor|host)|copyright|rights|licen[cs]e|inventors?|assignees?"
    r"|applicants?|owners?|openaccess.*|woscategories|researchareas|chemicals/cas|fileattachments"
)
_SENTENCE = re.compile(r"(?:^|\s)[a-z]{2,}[,;]?\s+(?:\S+\s+){0,2}[a-z]{2,}\b|\w\s+\S*\w\S*[.!?]\s*$")


@dataclass(slots=True)
class Layout:
    """Which fields make a document. Each entry of `parts` is a section's name and a field's position."""

    ids: list[int]
    parts: list[tuple[str | None, int]]
    # Fields of unknown meaning. Each joins `parts` when it is seen to hold prose.
    undecided: list[tuple[str | None, int]] = field(default_factory=list)
    described: dict[str, list[int]] = field(default_factory=dict)
    kept: dict[str, int | None] = field(default_factory=dict)

    def look_for_prose(self, rows: Iterable[Sequence[Any]]) -> None:
        for values in rows:
            if found := [part for part in self.undecided if is_prose(values[part[1]])]:
                self.parts += found
                self.undecided = [part for part in self.undecided if part not in found]

    def document(self, values: Sequence[Any], fallback_id: str, as_given: int | None = None) -> Document:
        """The field at `as_given`, unless it is empty, comes first and unchanged, so that offsets count in it."""
        if self.undecided:
            self.look_for_prose([values])
        given = "" if as_given is None else as_text(values[as_given])
        others = ((name, as_text(values[position])) for name, position in self.parts if position != as_given)
        # A title of a word or two beside the text only names it.
        parts = [(name, flat(text)) for name, text in others if not given or (text not in given and is_prose(text))]
        document = join_parts(self.id_of(values, fallback_id), [(None, given), *parts])
        self.describe(document, values)
        return document

    def id_of(self, values: Sequence[Any], fallback: str) -> str:
        return next((text for position in self.ids if (text := as_text(values[position])).strip()), fallback)

    def describe(self, document: Document, values: Sequence[Any]) -> None:
        for key, positions in self.described.items():
            cells = (value for position in positions if not isinstance(value := values[position], list | dict | bytes))
            if text := next(filter(None, (_DESCRIPTIONS[key](as_text(cell)) for cell in cells)), None):
                document.metadata[key] = text
        for name, position in self.kept.items():
            value = None if position is None else values[position]
            document.metadata[name] = "|".join(map(str, value)) if isinstance(value, list) else as_text(value)


def find_layout(names: Sequence[str], options: Options, *, needs_text: bool = True) -> Layout:
    """Match the fields' names, whatever their letter case, spaces and underscores."""
    keys = [_key(name) for name in names]
    is_web_of_science = {"pt", "ti"} <= set(keys)

    def position_of(name: str) -> int | None:
        return names.index(name) if name in names else keys.index(_key(name)) if _key(name) in keys else None

    def chosen(name: str) -> int:
        if (position := position_of(name)) is None:
            raise Malformed(f"there is no column {name!r}; {_listed(names)}")
        return position

    def known(candidates: Sequence[str]) -> list[int]:
        return [keys.index(key) for key in candidates if key in keys]

    # Web of Science's "ID" holds keywords.
    ids = (
        [chosen(options.id_column)]
        if options.id_column
        else known(("ut", "di") if is_web_of_science else _IDS + _OTHER_IDS)
    )
    described = {
        key: found for key, group in (("title", _TITLES), ("doi", _DOIS), ("date", _DATES)) if (found := known(group))
    }
    layout = Layout(ids, [], described=described, kept={name: position_of(name) for name in options.keep_columns})
    if options.columns:
        layout.parts = [(name if len(options.columns) > 1 else None, chosen(name)) for name in options.columns]
    else:
        kinds = (("title", _TITLES), ("abstract", _ABSTRACTS), (None, _BODIES))
        layout.parts = [(name, position) for name, candidates in kinds for position in known(candidates)[:1]]
        if needs_text and not layout.parts:
            raise no_text(names)
        used = {*ids, *(position for _, position in layout.parts)}
        for position, key in enumerate(keys):
            if position not in used and not is_web_of_science and not _BIBLIOGRAPHIC.fullmatch(key):
                is_text = layout.parts and _FURTHER_TEXT.fullmatch(key)
                (layout.parts if is_text else layout.undecided).append((names[position] or None, position))
    for _, position in layout.parts:
        if names.count(names[position]) > 1:
            raise Malformed(f"more than one column is called {shown(names[position])}; rename one")
    return layout


def count_known(names: Sequence[str], options: Options) -> int:
    """How much a row looks like a header."""
    chosen = map(_key, filter(None, (*(options.columns or ()), options.id_column)))
    known = {*_IDS, *_OTHER_IDS, *_TITLES, *_ABSTRACTS, *_BODIES, *chosen}
    # This runs on each of a table's first rows, split in several ways, so all cells go through at once.
    keys = set(_key("\0".join([name for name in names if len(name) < 200])).split("\0"))
    return len((keys & known).union(filter(_FURTHER_TEXT.fullmatch, keys)))


def check_kept(layout: Layout, names: Sequence[str]) -> None:
    if missing := [name for name, position in layout.kept.items() if position is None]:
        raise Malformed(f"there is no column {missing[0]!r} to keep; {_listed(names)}")


def no_text(names: Sequence[str]) -> UnknownKind:
    return UnknownKind(f"no column is called text, title or abstract; choose with --columns ({_listed(names)})")


def is_prose(value: object) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, str) and is_prose(item) for item in value)
    return isinstance(value, str) and value.count(" ") > 1 and bool(_SENTENCE.search(value[:1000]))


def flat(text: str) -> str:
    """Exports leave markup in their cells, as in NO<sub>2</sub>."""
    if "<" not in text and "&" not in text:
        return text
    from hanpane.formats.articles.html_tree import without_markup

    return without_markup(text)


def reference(document_id: str, title: str, abstract: str, **metadata: str) -> Document:
    return join_parts(document_id, [("title", flat(title)), ("abstract", flat(abstract))], **metadata)


def kept_fields(document: Document, options: Options, value_of: Callable[[str], str]) -> Document:
    document.metadata |= {name: value_of(name) for name in options.keep_columns}
    return document


def _key(name: str) -> str:
    return "".join(name.split()).replace("_", "").replace("-", "").casefold()


def _listed(names: Sequence[str]) -> str:
    return "the columns are " + (", ".join(map(shown, names[:30])) or "missing") + (", …" if len(names) > 30 else "")


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, list | dict | bytes):
        raise Malformed(f"a field holds {'bytes' if isinstance(value, bytes) else shown(value)} where text should be")
    return cell_text(value)


_DESCRIPTIONS: dict[str, Callable[[str], str]] = {
    "title": lambda title: " ".join(flat(title).split()),
    "doi": find_doi,
    "date": iso_date,
}
