"""Readers of PubChem's files, and of the tables that refer other sources to PubChem."""

from collections.abc import Iterator
from itertools import groupby

from hanpane.formats.sources.source import Source
from hanpane.indexing.records import Compound, cas_number, checked_id, checked_inchikey, tab_rows, without_codes


def _cid(text: str) -> str:
    return "CID:" + checked_id(text, "[0-9]+", "a PubChem CID")


def read_table(source: Source) -> Iterator[Compound]:
    """The `chemicals` package's layout: CID, CAS, formula, mass, SMILES, InChI, InChIKey, IUPAC name, other names."""
    for cid, cas, formula, _, smiles, _, inchikey, systematic, *names in tab_rows(source, 8):
        id = f"CAS:{cas}" if cid == "-1" else _cid(cid)
        names = without_codes([*names[:1], systematic, *names[1:]])
        yield Compound("pubchem", id, names, checked_inchikey(inchikey), smiles, formula, cas)


def read_synonyms(source: Source) -> Iterator[Compound]:
    """The source is open as Latin-1, which any bytes are."""
    rows = ([cell if cell.isascii() else _decoded(cell) for cell in row] for row in tab_rows(source, 2))
    for cid, group in groupby(rows, key=lambda row: _cid(row[0])):
        synonyms = [row[1] for row in group]
        if names := without_codes(synonyms):
            yield Compound("pubchem", cid, names, cas=next(filter(cas_number, synonyms), ""))


def _decoded(cell: str) -> str:
    # Each name is in its depositor's encoding.
    try:
        return cell.encode("latin-1").decode("utf-8")
    except UnicodeError:
        return cell


def read_inchikeys(source: Source) -> Iterator[Compound]:
    for cid, _, inchikey, *_ in tab_rows(source, 3):
        yield Compound("pubchem", _cid(cid), inchikey=checked_inchikey(inchikey))


def read_smiles(source: Source) -> Iterator[Compound]:
    for cid, smiles, *_ in tab_rows(source, 2):
        yield Compound("pubchem", _cid(cid), smiles=smiles)


def read_formulas(source: Source) -> Iterator[Compound]:
    for cid, formula, *_ in tab_rows(source, 2):
        yield Compound("pubchem", _cid(cid), formula=formula)


def read_mesh_references(source: Source) -> Iterator[Compound]:
    for cid, mesh, *_ in tab_rows(source, 2):
        yield Compound("mesh", f"MESH:{mesh}", references=[_cid(cid)])


def read_chebi_references(source: Source) -> Iterator[Compound]:
    """Where a ChEBI entry has several CIDs, those marked as having its InChIKey come first."""
    rows = (row for row in tab_rows(source, 2) if row[0].upper() != "CHEBI")
    for chebi, group in groupby(rows, key=lambda row: row[0]):
        pairs = sorted((row[2:3] != ["Y"], _cid(row[1])) for row in group)
        yield Compound("chebi", f"CHEBI:{chebi}", references=[cid for _, cid in pairs], verified=not pairs[0][0])
