"""What a synonym source says about one compound, and the plumbing that its readers share."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain

from hanpane.formats.sources.source import Malformed, Source
from hanpane.linking.keys import name_key, plain

# The sources whose curators choose a name and a structure together.
CURATED = ("chebi", "drugbank")

_REGISTRY_CODE = re.compile(
    r"""\d{2,7}-\d\d-\d\b.*                                            # CAS number
    | (?=[a-z]*\d[a-z0-9]*[a-z]\d|\d+[a-z]+\d)[a-z0-9]{10}             # UNII
    | [a-z]{14}-[a-z]{10}-[a-z] | inchi=.* | unii-.* | agn-pc-.*
    | (?:ac1[lmnoq]|akos|ambap|ambot|bdbm|ccris|chebi|chembl|dsstox|dtx[sc]id|einecs|gtpl|hsdb|mfcd|molport|nchem
        |ncgc|prestwick|pubchem|schembl|sdccgmls|surecn|wln:)[^\d ]{0,12}\ ?\d.*
    | (?:albb|bbl|bcp|brn|ccg|cid|db|hms|lmfa|mls|ns|nsc|sbb|smr|stk|stl|zinc)[-\ ]?\d{3}.*
    | (?:brd-[ak]|ctk)\d.* | [a-z]{0,3}\d{1,3}[-_]\d{4,}\S* | [a-z]?[\d\W]+    # catalogue numbers
    | .*[_@|].*                                                        # mangled text""",
    re.VERBOSE | re.IGNORECASE,
)
_INCHIKEY = re.compile(r"[A-Z]{14}-[A-Z]{10}-[A-Z]")


@dataclass(slots=True)
class Compound:
    """One source's record. Records with the same `id`, such as "CID:702", add to each other."""

    source: str
    id: str
    # The preferred name comes first.
    names: list[str] = field(default_factory=list)
    inchikey: str = ""
    smiles: str = ""
    formula: str = ""
    cas: str = ""
    # Other sources' ids for the same compound.
    references: list[str] = field(default_factory=list)
    # Whether the first reference is known to have the same InChIKey.
    verified: bool = False
    # Names filed under this record that may mean another structure: salts, isomers, brands.
    related_names: list[str] = field(default_factory=list)
    # MeSH also holds proteins ("macromolecule"), and genes, diseases and the like ("other").
    kind: str = "chemical"
    # Whether MeSH files it among the polymers.
    is_polymer: bool = False
    unii: str = ""
    # Trade names, which can be ordinary words.
    brands: list[str] = field(default_factory=list)


@lru_cache(2**21)
def key_of(name: str) -> str:
    return name_key(plain(name))


def is_registry_code(name: str) -> bool:
    """Whether a synonym is a database's or vendor's number, rather than something that an author would write."""
    return _REGISTRY_CODE.fullmatch(name) is not None


def distinct(names: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(map(str.strip, names)) if name]


def without_codes(names: list[str]) -> list[str]:
    return [name for name in distinct(names) if not is_registry_code(name)]


def checked_inchikey(text: str) -> str:
    inchikey = text.strip().removeprefix("InChIKey=")
    if inchikey and not _INCHIKEY.fullmatch(inchikey):
        raise Malformed(f"{inchikey[:40]!r} is not an InChIKey")
    return inchikey


def cas_number(text: str) -> str:
    """The text, if it is a CAS number with the right check digit."""
    if not re.fullmatch(r"[1-9][0-9]{1,6}-[0-9]{2}-[0-9]", text):
        return ""
    check, *digits = map(int, reversed(text.replace("-", "")))
    return text if sum(place * digit for place, digit in enumerate(digits, 1)) % 10 == check else ""


def checked_id(text: str, pattern: str, what: str) -> str:
    if not re.fullmatch(pattern, text):
        raise Malformed(f"{text[:40]!r} is not {what}")
    return text


def tab_rows(source: Source, width: int) -> Iterator[list[str]]:
    """Split each line at tabs. These tables know no quoting, and their names may hold quotation marks."""
    for line in source.lines():
        if line.strip():
            row = line.rstrip("\r\n").split("\t")
            if len(row) < width:
                raise Malformed(f"expected {width} tab-separated columns, but found {len(row)}")
            yield row


def named_rows(source: Source, needed: Mapping[str, str], **optional: str) -> Iterator[dict[str, str]]:
    """Read a publisher's table by its header: a CSV, or tab-separated without quoting.

    Each field comes with a pattern for its column's heading, in lower case and without spaces or underscores.
    """
    lines = source.lines()
    first = next(lines, "")
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if "\t" in first else {}
    try:
        rows = csv.reader(chain([first], lines), strict=True, **dialect)  # type: ignore[arg-type]
        headings = [re.sub(r"[\s_]", "", heading).lower() for heading in next(rows, [])]
        columns = {
            name: next((place for place, heading in enumerate(headings) if re.fullmatch(pattern, heading)), -1)
            for name, pattern in {**needed, **optional}.items()
        }
        if missing := [name for name in needed if columns[name] < 0]:
            raise Malformed(f"the header has no column for the {missing[0]}")
        for cells in rows:
            if any(map(str.strip, cells)):
                yield {name: cells[place].strip() if 0 <= place < len(cells) else "" for name, place in columns.items()}
    except csv.Error as error:
        raise Malformed(f"the table is malformed or cut off ({error})") from None
