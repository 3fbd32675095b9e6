"""Readers of ChEBI, as its OBO file or as a table of ids and names."""

import re
from collections.abc import Iterator
from itertools import chain

from hanpane.formats.sources.source import Malformed, Source
from hanpane.indexing.records import Compound, checked_id, checked_inchikey, distinct, named_rows, tab_rows

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
# Property names differ between ChEBI's first generation and its second.
_PROPERTY = re.compile(r"\S*?(inchi_?key|smiles|formula)(?:_string)? ")


def _chebi_id(text: str) -> str:
    return checked_id(text, "CHEBI:[0-9]+", "a ChEBI id")


def read_table(source: Source) -> Iterator[Compound]:
    for id, name, *_ in tab_rows(source, 2):
        yield Compound("chebi", _chebi_id(id), distinct([_unescaped(name)]))


def read_synonyms(source: Source) -> Iterator[Compound]:
    for row in named_rows(source, {"id": "chebiid", "synonym": "synonym"}):
        yield Compound("chebi", _chebi_id(row["id"]), distinct([row["synonym"]]))


def read_structures(source: Source) -> Iterator[Compound]:
    for row in named_rows(source, {"id": "chebiid", "smiles": "smiles", "inchikey": "inchikey"}):
        yield Compound("chebi", _chebi_id(row["id"]), inchikey=checked_inchikey(row["inchikey"]), smiles=row["smiles"])


def read_obo(source: Source) -> Iterator[Compound]:
    term: Compound | None = None
    for line in chain(source.lines(), ["[End]"]):
        if line.startswith("["):
            if term and term.id and term.names:
                term.names = distinct(term.names)
                yield term
            term = Compound("chebi", "") if line.strip() == "[Term]" else None
        elif term:
            tag, _, value = line.strip().partition(": ")
            if tag == "id":
                term.id = _chebi_id(value)
            elif tag == "name":
                term.names.insert(0, _unescaped(value))
            elif tag == "synonym":
                term.names.append(_quoted(value))
            elif tag == "is_obsolete" and value == "true":
                term = None
            elif tag == "property_value" and (known := _PROPERTY.match(value)):
                if known[1].startswith("inchi"):
                    term.inchikey = checked_inchikey(_quoted(value))
                else:
                    setattr(term, known[1], _quoted(value))


def _quoted(value: str) -> str:
    if not (match := _QUOTED.search(value)):
        raise Malformed("expected a value in quotation marks")
    return _unescaped(match[1])


def _unescaped(text: str) -> str:
    # Any other backslash is left, since SMILES uses it for double bonds.
    return re.sub(r'\\([\\"{}!:,])', r"\1", text)
