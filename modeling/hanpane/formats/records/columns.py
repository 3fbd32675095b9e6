"""Finding the id and the text among the named fields of a table or a JSON object."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hanpane.documents import Document
from hanpane.formats.building import join_parts, shown
from hanpane.formats.sources.source import Malformed, Options

# Best first, as `_key` spells them. They cover PubMed, Scopus, Web of Science, Zotero and EndNote exports.
_IDS = ("id", "documentid", "docid", "pmid", "pubmedid", "pmcid", "doi")
_TITLES = ("title", "articletitle", "documenttitle", "ti")
_ABSTRACTS = ("abstract", "abstracttext", "abstractnote", "ab")
_BODIES = ("text", "fulltext", "body", "content")


@dataclass(frozen=True, slots=True)
class Layout:
    """Which fields make a document. Each entry of `parts` is a section's name and a field's position."""

    ids: list[int]
    parts: list[tuple[str | None, int]]

    def document(self, values: Sequence[Any], fallback_id: str) -> Document:
        ids = (text for position in self.ids if (text := _as_text(values[position])).strip())
        parts = [(name, _as_text(values[position])) for name, position in self.parts]
        return join_parts(next(ids, fallback_id), parts)


def find_layout(names: Sequence[str], options: Options) -> Layout:
    """Match the fields' names, whatever their letter case, spaces and underscores."""
    keys = [_key(name) for name in names]

    def chosen(name: str) -> int:
        if name in names:
            return names.index(name)
        if _key(name) in keys:
            return keys.index(_key(name))
        raise Malformed(f"there is no column {name!r}; {_listed(names)}")

    def known(candidates: Sequence[str]) -> list[int]:
        return [keys.index(key) for key in candidates if key in keys]

    parts: list[tuple[str | None, int]]
    if options.columns:
        parts = [(name if len(options.columns) > 1 else None, chosen(name)) for name in options.columns]
    else:
        kinds = (("title", _TITLES), ("abstract", _ABSTRACTS), (None, _BODIES))
        parts = [(name, position) for name, candidates in kinds for position in known(candidates)[:1]]
        if not parts:
            raise Malformed(f"no column is called text, title or abstract; choose with --columns ({_listed(names)})")
    for _, position in parts:
        if names.count(names[position]) > 1:
            raise Malformed(f"more than one column is called {shown(names[position])}; rename one")
    return Layout([chosen(options.id_column)] if options.id_column else known(_IDS), parts)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _listed(names: Sequence[str]) -> str:
    return "the columns are " + (", ".join(map(shown, names[:30])) or "missing") + (", …" if len(names) > 30 else "")


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, list | dict | bytes):
        raise Malformed(f"a field holds {'bytes' if isinstance(value, bytes) else shown(value)} where text should be")
    # pandas turns a column of whole numbers with gaps into floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
