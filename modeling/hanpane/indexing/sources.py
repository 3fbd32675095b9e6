"""Streaming readers of the synonym sources, chosen by file name."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from hanpane.errors import InputError
from hanpane.formats.catalogue import uncompressed_name
from hanpane.formats.sources.source import Options, Source, open_source
from hanpane.indexing import chebi, fda, lists, mesh, pubchem, substances
from hanpane.indexing.records import Compound, is_registry_code, without_codes

__all__ = ["Compound", "chemical_names", "is_registry_code", "read_cid_synonyms", "read_compounds", "read_records"]

Reader = Callable[[Source], Iterator[Compound]]
PathName = str | PathLike[str]

_ENCODINGS: dict[Reader, str] = {pubchem.read_synonyms: "latin-1", fda.read_products: "latin-1"}


def _readers() -> dict[str, Reader]:
    """Each file name's reader, in reading order: files that only add to other records come last."""
    headings = mesh.MeshReader()
    return {
        r"pubchem_compounds\.tsv": pubchem.read_table,
        r"cid-synonym(-(un)?filtered)?(\.t[sx][vt])?": pubchem.read_synonyms,
        r"mesh_descriptors\.tsv": headings.read_descriptor_table,
        r"desc\d{4}(\.xml)?": headings.read_xml,
        r"mesh_supplementary\.tsv": headings.read_supplementary_table,
        r"supp\d{4}(\.xml)?": headings.read_xml,
        r"chebi_names\.tsv": chebi.read_table,
        r"chebi\w*\.obo": chebi.read_obo,
        r"drugbank[ _]vocabulary\.csv": substances.read_drugbank,
        r"unii_(substances\.tsv|records\w*\.txt)": fda.read_substances,
        r"(dsstox|chemical list ).*?\.[ct]sv": substances.read_dsstox,
        r"reagents(_written)?\.tsv": substances.read_reagents,
        r"fda_products\.tsv|products\.txt": fda.read_products,
        r"(american|british)-english": substances.read_words,
        r"unii_names(\.tsv|\w*\.txt)": fda.read_names,
        r"chebi_synonyms\.tsv": chebi.read_synonyms,
        r"chebi_structures\.tsv": chebi.read_structures,
        r"drugs\.tsv": substances.read_drug_structures,
        r"mesh_xrefs\.tsv": mesh.read_references,
        r"pubchem_to_mesh\.tsv": pubchem.read_mesh_references,
        r"chebi_to_pubchem\.tsv": pubchem.read_chebi_references,
        r"cid-inchi-key": pubchem.read_inchikeys,
        r"cid-smiles": pubchem.read_smiles,
        r"cid-mass": pubchem.read_formulas,
    }


def read_records(paths: Iterable[PathName], encoding: str = "utf-8") -> Iterator[Compound]:
    """Read every record of some files and folders. A file of no known name is a user's own list."""
    readers = _readers()
    jobs: list[tuple[int, Path, Reader]] = []
    for path in map(Path, paths):
        known = [
            (order, file, reader)
            for file in (sorted(path.iterdir()) if path.is_dir() else [path])
            for order, (pattern, reader) in enumerate(readers.items())
            if re.fullmatch(pattern, uncompressed_name(file).name.lower())
        ]
        if path.is_dir() and not known:
            raise InputError(path, "no file here has a known source's name; name a list of your own by its path")
        jobs += known or [(len(readers), path, lists.read_own_list)]
    for _, file, reader in sorted(jobs, key=lambda job: job[0]):
        yield from _read(file, reader, encoding if reader is lists.read_own_list else _ENCODINGS.get(reader, "utf-8"))


def read_compounds(folder: PathName) -> Iterator[Compound]:
    """Read the chemicals of every source in a folder, without macromolecules and without registry codes."""
    for record in read_records([folder]):
        if record.kind == "chemical" and (names := without_codes(record.names)):
            yield replace(record, names=names)


def chemical_names(folder: PathName) -> Iterator[tuple[str, str]]:
    """Give each chemical name in a folder with its source: "pubchem", "mesh", "chebi" or "drugbank"."""
    return ((compound.source, name) for compound in read_compounds(folder) for name in compound.names)


def read_cid_synonyms(path: PathName) -> Iterator[Compound]:
    """Read PubChem's CID-Synonym file, under any name, one compound at a time and without registry codes."""
    return _read(Path(path), pubchem.read_synonyms, _ENCODINGS[pubchem.read_synonyms])


def _read(path: Path, reader: Reader, encoding: str) -> Iterator[Compound]:
    empty = True
    with open_source(path, path.name, Options(encoding)) as source:
        for record in reader(source):
            empty = False
            yield record
    if empty:
        raise InputError(path, "this file holds no compounds")
