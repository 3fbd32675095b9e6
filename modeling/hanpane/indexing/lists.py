"""Readers of name lists with a header: DrugBank's vocabulary, and a user's own."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from hanpane.formats.building import parse_ids
from hanpane.formats.sources.source import Malformed, Source
from hanpane.indexing.records import Compound, checked_id, checked_inchikey, distinct

_COLUMNS = {
    "name": ("name", "names", "commonname", "preferredname", "compound", "compoundname", "chemical", "chemicalname"),
    "synonyms": ("synonyms", "synonym"),
    "ids": ("ids", "id", "identifier", "identifiers", "compoundid"),
    "mesh": ("mesh", "meshid"),
    "cid": ("cid", "pubchem", "pubchemcid", "pubchemid"),
    "chebi": ("chebi", "chebiid"),
    "drugbank": ("drugbank", "drugbankid"),
    "inchikey": ("inchikey", "standardinchikey"),
    "smiles": ("smiles", "canonicalsmiles", "isomericsmiles"),
    "cas": ("cas", "casnumber", "casrn"),
}
_COLUMN_OF = {spelling: column for column, spellings in _COLUMNS.items() for spelling in spellings}
_ID_PATTERNS = {"mesh": "[CD][0-9]+", "cid": "[0-9]+", "chebi": "[0-9]+", "drugbank": "DB[0-9]+"}
_NO_VALUE = ("-", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")
_ROWS_ABOVE_HEADER = 20


def read_drugbank(source: Source) -> Iterator[Compound]:
    for row in _rows(source, needed=("drugbank",)):
        id = "DRUGBANK:" + checked_id(row["drugbank"], _ID_PATTERNS["drugbank"], "a DrugBank id")
        yield Compound("drugbank", id, _names(row), checked_inchikey(row["inchikey"]), cas=row["cas"])


def read_own_list(source: Source) -> Iterator[Compound]:
    """A row's identifiers are its `references`. Rows with the same identifiers are one compound."""
    for row in _rows(source, needed=("ids", *_ID_PATTERNS, "inchikey", "smiles", "cas")):
        ids = parse_ids(row["ids"]) or []
        for column, pattern in _ID_PATTERNS.items():
            prefix = f"{column.upper()}:"
            for id in distinct(row[column].upper().split("|")):
                # Spreadsheets and pandas write whole numbers as 702.0.
                number = id.removeprefix(prefix).removesuffix(".0")
                ids.append(prefix + checked_id(number, pattern, f"an id for the {column} column"))
        if row["cas"]:
            ids.append(f"CAS:{row['cas']}")
        inchikey = checked_inchikey(row["inchikey"])
        if not (identity := "|".join(ids) or inchikey or row["smiles"]):
            raise Malformed(f"{row['name'][:60]!r} has no identifier")
        yield Compound("list", f"LIST:{identity}", _names(row), inchikey, row["smiles"], references=distinct(ids))


def _names(row: dict[str, str]) -> list[str]:
    if not (names := distinct([row["name"], *row["synonyms"].split("|")])):
        raise Malformed("this row has no name")
    return names


def _rows(source: Source, needed: tuple[str, ...]) -> Iterator[dict[str, str]]:
    lines = source.lines()
    try:
        delimiter, columns = _find_header(islice(lines, _ROWS_ABOVE_HEADER), needed)
        for cells in csv.reader(lines, delimiter=delimiter, strict=True):
            cells = ["" if cell.strip() in _NO_VALUE else cell.strip() for cell in cells]
            if any(cells[len(columns) :]):
                raise Malformed(f"this row has more cells than the header; quote names that hold {delimiter!r}")
            if any(cells) and list(map(_column, cells)) != columns:
                yield dict.fromkeys(_COLUMNS, "") | dict(zip(columns, cells, strict=False))
    except csv.Error as error:
        raise Malformed(f"the table is malformed or cut off ({error})") from None


def _find_header(lines: Iterator[str], needed: tuple[str, ...]) -> tuple[str, list[str]]:
    for line in lines:
        for delimiter in "\t,;|":
            columns = list(map(_column, chain(*csv.reader([line], delimiter=delimiter, skipinitialspace=True))))
            if "name" in columns and any(column in columns for column in needed):
                if repeated := [column for column in _COLUMNS if columns.count(column) > 1]:
                    raise Malformed(f"more than one column gives the {repeated[0]}; rename one")
                return delimiter, columns
    raise Malformed(f"found no header with a name column and one of these: {', '.join(needed)}")


def _column(cell: str) -> str:
    return _COLUMN_OF.get(re.sub(r"[\W_]", "", cell).casefold(), "")
