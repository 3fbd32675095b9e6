"""A user's own list of names, as a source of an index."""

from collections.abc import Iterator

from hanpane.formats.building import shown
from hanpane.formats.sources.source import Malformed, Source
from hanpane.indexing.records import Compound
from hanpane.linking.name_list import read_name_list


def read_own_list(source: Source) -> Iterator[Compound]:
    """A row's identifiers are its `references`. Rows with the same identifiers are one compound."""
    for entry in read_name_list(source):
        if entry.ignore or entry.same_as:
            raise Malformed("an index cannot hold an action or same_as; give this file to `hanpane tag --dictionary`")
        ids = list(entry.ids or ())
        if not (identity := "|".join(ids) or entry.inchikey or entry.smiles):
            raise Malformed(f"{shown(entry.names[0])} has no identifier")
        record = Compound("list", f"LIST:{identity}", list(entry.names), entry.inchikey, entry.smiles, references=ids)
        yield _completed(record) if record.smiles else record


def _completed(record: Compound) -> Compound:
    from hanpane.linking.molecules import describe

    if molecule := describe(record.smiles):
        if record.inchikey and record.inchikey[:14] != molecule.inchikey[:14]:
            raise Malformed(f"{shown(record.names[0])} has a SMILES whose InChIKey is {molecule.inchikey}")
        record.inchikey, record.formula = record.inchikey or molecule.inchikey, molecule.formula
    elif "*" not in record.smiles:
        raise Malformed(f"{shown(record.names[0])} has a SMILES that is no structure: {shown(record.smiles)}")
    return record
