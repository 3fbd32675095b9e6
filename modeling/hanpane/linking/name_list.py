"""A user's list of names with their identities: the file behind `--dictionary`, and a source for `hanpane index`."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hanpane.errors import InputError
from hanpane.formats.building import shown
from hanpane.formats.records.tables import Table, read_tables
from hanpane.formats.sources.source import Malformed, Source
from hanpane.linking.identifiers import CAS_NUMBER, read_ids, read_inchikey
from hanpane.linking.keys import LONGEST_NAME
from hanpane.linking.name_cells import may_be_several, split_names

_SUBJECT = "(?:compound|chemical|substance|drug|molecule)"
# What each column's heading may be, in small letters without gaps. Where several give names, the first is preferred.
_HEADINGS = {
    "name": f"(?:{_SUBJECT}|common|preferred)?name|{_SUBJECT}",
    "synonyms": rf"(?:{_SUBJECT}|other|known)?(?:synonyms?|syns?|alias(?:es)?|aka|alsoknownas|abbreviations?|abbrev"
    r"|acronyms?|brands?|iupac|inn|variants?|spellings?|names|(?:other|alt|alternat(?:e|ive)|additional|further|former"
    r"|old|short|long|full|trade|brand|code|generic|trivial|systematic|iupac|internal|inhouse|lab|product)names?)"
    r"(?:list)?\d*|name\d+",
    "id": rf"(?:{_SUBJECT}|internal|inhouse|lab|registry)?(?:ids?|identifiers?)",
    "mesh": "mesh(?:id)?",
    "cid": "(?:pubchem)?cid|pubchem(?:id)?",
    "chebi": "chebi(?:id)?",
    "drugbank": "drugbank(?:id)?",
    "cas": "cas(?:rn|no|nr|id|(?:registry)?number)?",
    "inchikey": "(?:standard|std)?inchikey",
    "smiles": "(?:canonical|isomeric)?smiles(?:string)?",
    "same_as": "sameas",
    "action": "action",
    "remark": r"notes?|comments?|remarks?|description|source|date|(?:molecular)?(?:formula|weight|mass)|mw|unii"
    r"|accessionnumbers",
}
_ID_PATTERNS = {"mesh": "[CD][0-9]+", "cid": "[0-9]+", "chebi": "[0-9]+", "drugbank": "DB[0-9]+", "cas": CAS_NUMBER}
_NO_VALUE = frozenset(("", "-", "–", "—", "N/A", "n/a", "#N/A", "NA", "NaN", "nan", "NULL", "null", "None", "none"))
_ALPHANUMERIC = re.compile(r"[^\W_]")
_SHOWN_FAULTS = 10

logger = logging.getLogger(__name__)


class Entry(NamedTuple):
    """One row. The preferred name comes first; `ids` is None if the row gives none, and () for "linked to nothing"."""

    names: tuple[str, ...]
    ids: tuple[str, ...] | None
    inchikey: str
    smiles: str
    same_as: str
    ignore: bool
    unit: str
    number: int

    @property
    def place(self) -> str:
        return f"{self.unit} {self.number}"


class Faults:
    """The rows of a file that cannot be used, gathered so that they can be mended in one go."""

    def __init__(self, file: str) -> None:
        self._file, self._count = file, 0
        self._first: list[tuple[str, str]] = []

    def add(self, place: str, cause: object) -> None:
        self._count += 1
        if self._count <= _SHOWN_FAULTS:
            self._first.append((place, str(cause)))

    def raise_any(self) -> None:
        if self._first:
            (place, cause), *others = self._first
            lines = [cause, *(f"{place}: {cause}" for place, cause in others)]
            lines += [f"and {self._count - _SHOWN_FAULTS:,} more rows"] * (self._count > _SHOWN_FAULTS)
            raise InputError(self._file, "\n  ".join(lines), place)


def read_name_list(source: Source, *, only_bars: bool = False) -> Iterator[Entry]:
    """Yield each usable row, and then raise an `InputError` if there were others.

    Args:
        only_bars: The file is known to part its synonyms with "|" alone.
    """
    file = str(source.path or source.name)
    faults = Faults(file)
    unread: list[Table] = []
    is_list = False
    for table in read_tables(source, _count_known, short_rows=True):
        if not {"name", "synonyms"} & {*map(_column_of, table.header)}:
            unread.append(table)
            continue
        is_list = True
        columns = _Columns(table.header, only_bars)
        for number, cells in table.rows:
            try:
                yield columns.entry(cells, source.unit, number)
            except Malformed as fault:
                faults.add(f"{source.unit} {number}", fault)
        columns.report_unread(file, faults)
    source.number = None
    if not is_list:
        found = f"; it has {', '.join(map(shown, unread[0].header[:20]))}" if unread else ""
        raise Malformed(f"found no header with a name column{found}")
    for table in unread:
        logger.warning("%s: the sheet %r has no name column, and was not read", file, table.sheet)
    faults.raise_any()


@lru_cache(1024)
def _column_of(heading: str) -> str | None:
    squeezed = re.sub(r"\(e?s\)|[\W_]", "", heading.casefold())
    return next((column for column, pattern in _HEADINGS.items() if re.fullmatch(pattern, squeezed)), None)


def _count_known(cells: list[str]) -> int:
    return sum(_column_of(cell) not in (None, "remark") for cell in cells if len(cell) < 50)


class _Columns:
    """Reads the rows under one header."""

    def __init__(self, header: list[str], only_bars: bool) -> None:
        self._header, self._only_bars = header, only_bars
        columns = list(map(_column_of, header))
        for column in ("inchikey", "smiles", "same_as", "action"):
            if columns.count(column) > 1:
                raise Malformed(f"more than one column gives the {column}; rename one")
        # In the order of _HEADINGS, so that a row's name comes before its synonyms, and its own id before others.
        self._read = [(at, column) for column in _HEADINGS for at, found in enumerate(columns) if found == column]
        self._read = [(at, column) for at, column in self._read if column != "remark"]
        self._read += [(at, "") for at, column in enumerate(columns) if column is None]
        self._unknown: set[int] = set()
        self._doubtful: list[tuple[str, str]] = []
        self._kept_whole: list[tuple[str, str]] = []
        self._has_separators = False

    def entry(self, cells: list[str], unit: str, number: int) -> Entry:
        names: list[str] = []
        ids: list[str] | None = None
        inchikey = smiles = same_as = action = ""
        for at, column in self._read:
            if (cell := cells[at].strip()) in _NO_VALUE:
                continue
            if column == "name":
                names += self._at_bars(cell, unit, number)
            elif column == "synonyms":
                names += cell.split("|") if self._only_bars else self._synonyms(cell, unit, number)
            elif column == "id":
                ids = (ids or []) + read_ids(cell)
            elif column in _ID_PATTERNS:
                ids = (ids or []) + _prefixed(cell, column)
            elif column == "inchikey":
                if not (inchikey := read_inchikey(cell)):
                    raise Malformed(f"{shown(cell)} is not an InChIKey")
            elif column == "smiles":
                smiles = cell
            elif column == "same_as":
                same_as = cell
            elif column == "action":
                if (action := cell.lower()) != "ignore":
                    raise Malformed(f"the action is {shown(cell)}; it must be empty or 'ignore'")
            else:
                self._unknown.add(at)
        checked = _checked_names(names, ignored=bool(action))
        distinct_ids = None if ids is None else tuple(dict.fromkeys(ids))
        return Entry(checked, distinct_ids, inchikey, smiles, same_as, bool(action), unit, number)

    def _at_bars(self, cell: str, unit: str, number: int) -> list[str]:
        """Here a semicolon is taken to be a name's own, as in PubChem's "benzonitrile; platinum(2+); dichloride"."""
        names = cell.split("|")
        if ";" in cell and names[1:] != [""]:
            self._kept_whole += [(f"{unit} {number}", name) for name in names if len(split_names(name)) > 1]
        return names

    def _synonyms(self, cell: str, unit: str, number: int) -> list[str]:
        names = self._at_bars(cell.replace("\n", "|"), unit, number) if "|" in cell else split_names(cell)
        if len(names) > 1:
            self._has_separators = True
        elif may_be_several(cell):
            self._doubtful.append((f"{unit} {number}", cell))
        return names

    def report_unread(self, file: str, faults: Faults) -> None:
        if self._unknown:
            headings = ", ".join(shown(self._header[at] or f"column {at + 1}") for at in sorted(self._unknown))
            logger.warning("%s: not read: %s. To use the names in a column, head it 'synonyms'", file, headings)
        if not self._has_separators:
            for place, cell in self._doubtful:
                faults.add(place, f"is {shown(cell)} one name or several? Put | between names, or after a single one")
        if kept := self._kept_whole + (self._doubtful if self._has_separators else []):
            (place, cell), more = kept[0], len(kept) - 1
            others = f", as are {more:,} more like it" if more else ""
            logger.warning("%s, %s: %s is read as one name%s. Put | between names", file, place, shown(cell), others)


def _checked_names(cells: list[str], ignored: bool) -> tuple[str, ...]:
    names = tuple({name: None for cell in cells if (name := cell.strip()) not in _NO_VALUE})
    if not names:
        raise Malformed("this row has no name")
    for name in names:
        if len(name) > LONGEST_NAME:
            raise Malformed(f"the name {shown(name)} is over the limit of {LONGEST_NAME:,} characters")
        if not (_ALPHANUMERIC.search(name) or ignored):
            raise Malformed(f"the name {shown(name)} has no letter or digit")
    return names


def _prefixed(cell: str, column: str) -> list[str]:
    prefix = f"{column.upper()}:"
    # Spreadsheets and pandas write whole numbers as 702.0.
    numbers = [id.strip().removeprefix(prefix).removesuffix(".0") for id in re.split(r"[|;\n]|, ", cell.upper())]
    for number in filter(None, numbers):
        if not re.fullmatch(_ID_PATTERNS[column], number):
            raise Malformed(f"{shown(number)} is not an id for the {column} column")
    return [prefix + number for number in numbers if number]
