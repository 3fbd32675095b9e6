"""Streaming readers of the synonym sources."""

import csv
import gzip
import lzma
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import IO

_REGISTRY_CODE = re.compile(
    r"""\d{2,7}-\d\d-\d\b.*                              # CAS number
    | (?:unii-)?(?=[a-z]*\d[a-z0-9]*[a-z]\d|\d+[a-z]+\d)[a-z0-9]{10}  # UNII
    | [a-z]{14}-[a-z]{10}-[a-z] | inchi=.*
    | (?:unii|ac1[lmnoq]|agn-pc|ambap|ambot|ccris|chebi|chembl|dsstox|dtx[sc]id|einecs|hsdb|mfcd|molport|nchem|ncgc
        |pubchem|schembl|sdccgmls|surecn|akos|bdbm|gtpl|prestwick|wln:)[\W_]*[a-z_]*[\W_]*\d.*
    | (?:brn|cid|nsc|zinc|mls|smr|stk|bbl|sbb|hms|albb|lmfa|ccg)[-_ ]?\d{3}.*
    | [a-z]{0,3}\d{1,3}[-_]\d{4,}\S* | [a-z]?[\d\W]+ | .*[_@|].*""",
    re.VERBOSE | re.IGNORECASE,
)
# MeSH branches of proteins and nucleic acids, and the small peptides that are filed among them.
_MACROMOLECULES = ("D05.500", "D08.244", "D08.622", "D08.811", "D12.776", "D12.644.276", "D12.644.360", "D13.444")
_MACROMOLECULES += ("D20.215", "D23.050", "D23.101")  # type: ignore[assignment]
_SMALL_PEPTIDES = ("D12.644.456", "D12.644.641")
_GENE_PRODUCT = re.compile(r"\b(?:protein|microRNA|RNA)\b|, (?:human|mouse|rat)$")


@dataclass(slots=True)
class Compound:
    """One source's record. `names` starts with the preferred name; `id` is such as "CID:702"."""

    source: str
    id: str
    names: list[str] = field(default_factory=list)
    inchikey: str = ""
    smiles: str = ""
    cas: str = ""
    macromolecule: bool = False


def is_registry_code(name: str) -> bool:
    return _REGISTRY_CODE.fullmatch(name) is not None


def _names(names: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(map(str.strip, names)) if name and not is_registry_code(name)]


def _open(path: Path) -> IO[str]:
    opener = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    return opener(path, "rt", encoding="utf-8-sig")  # type: ignore[operator]


def _rows(path: Path) -> Iterator[list[str]]:
    with _open(path) as lines:
        yield from (line.rstrip("\n").split("\t") for line in lines)


def read_cid_synonyms(path: str | PathLike[str]) -> Iterator[Compound]:
    """Read PubChem's CID-Synonym file, one compound at a time."""
    for cid, rows in groupby(_rows(Path(path)), key=lambda row: row[0]):
        if names := _names([row[1] for row in rows]):
            yield Compound("pubchem", f"CID:{cid}", names)


def read_compounds(folder: str | PathLike[str]) -> Iterator[Compound]:
    """Read the records of every source in a folder, without proteins and other macromolecules."""
    folder = Path(folder)
    for cid, cas, _, _, smiles, _, inchikey, *names in _rows(folder / "pubchem_compounds.tsv.xz"):
        names = _names(names[1:] + names[:1])
        yield Compound("pubchem", f"CID:{cid}" if cid != "-1" else f"CAS:{cas}", names, inchikey, smiles, cas)
    macromolecule = {}
    for id, name, synonyms, trees, *_ in _rows(folder / "mesh_descriptors.tsv.xz"):
        branches = [tree for tree in trees.split("|") if tree.startswith("D")]
        if branches:
            macromolecule[id] = any(tree.startswith(_MACROMOLECULES) for tree in branches) and not any(
                tree.startswith(_SMALL_PEPTIDES) for tree in branches
            )
            if not macromolecule[id]:
                yield Compound("mesh", f"MESH:{id}", _names([name, *synonyms.split("|")]))
    for id, name, synonyms, parents, *_ in _rows(folder / "mesh_supplementary.tsv.xz"):
        kinds = [macromolecule[parent] for parent in parents.split(",") if parent in macromolecule]
        if kinds and not any(kinds) and not _GENE_PRODUCT.search(name):
            yield Compound("mesh", f"MESH:{id}", _names([name, *synonyms.split("|")]))
    for id, name in _rows(folder / "chebi_names.tsv.xz"):
        yield Compound("chebi", id, _names([name]))
    with _open(folder / "drugbank_vocabulary.csv.xz") as lines:
        for row in csv.DictReader(lines):
            names = _names([row["Common name"], *row["Synonyms"].split("|")])
            yield Compound(
                "drugbank", f"DRUGBANK:{row['DrugBank ID']}", names, row["Standard InChI Key"], "", row["CAS"]
            )


def chemical_names(folder: str | PathLike[str]) -> Iterator[tuple[str, str]]:
    """Give (source, name) for each chemical name in a folder of sources."""
    return ((compound.source, name) for compound in read_compounds(folder) for name in compound.names)
