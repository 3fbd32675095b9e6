"""What OPSIN makes of the sources' names, and how that stands to the structures that they are filed under."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from rdkit import Chem, rdBase
from rdkit.Chem import rdMolHash

from hanpane.indexing.compositions import is_organic
from hanpane.indexing.sieve import is_flat
from hanpane.linking.keys import plain
from hanpane.linking.molecules import METAL, Molecule, describe
from hanpane.linking.opsin import parse_names

# A sugar is drawn as a ring or as a chain.
SUGAR = re.compile(r"ose|osamin|uron|neuramin|osul", re.IGNORECASE)
_SYLLABLE = re.compile(r"[a-z]{4}", re.IGNORECASE)
_LOCANT = re.compile(r"\d['a-z]?[-,)]", re.IGNORECASE)


class Verdict(Enum):
    """How a name's reading stands to a structure."""

    UNREAD = auto()
    SAME = auto()
    # A tautomer, or the name leaves out stereo that the structure has.
    FITS = auto()
    # The name has stereo that the structure lacks.
    FINER = auto()
    # Another ion, hydrate or ratio of the same parts.
    OTHER_FORM = auto()
    # The name fits several structures, as "dichlorobenzene" does.
    AMBIGUOUS = auto()
    CONFLICT = auto()


class _Reading(NamedTuple):
    molecule: Molecule
    ambiguous: bool
    stereo_ignored: bool


def has_locant(name: str) -> bool:
    """Without one, a name that OPSIN reads may be a trivial name that only looks systematic: "methyldopa"."""
    return _LOCANT.search(name) is not None


def is_charged(molecule: Molecule) -> bool:
    return "+" in molecule.formula or "-" in molecule.formula


class Readings:
    def __init__(self) -> None:
        self._readings: dict[str, _Reading | None] = {}
        self._molecules: dict[str, Molecule | None] = {}

    def describe(self, smiles: str) -> Molecule | None:
        if smiles not in self._molecules:
            self._molecules[smiles] = describe(smiles)
        return self._molecules[smiles]

    def read(self, names: Iterable[str]) -> None:
        """Parse names, all at once. Any other name is UNREAD."""
        new = [name for name in dict.fromkeys(names) if name not in self._readings and _SYLLABLE.search(name)]
        for name, parsed in zip(new, parse_names(map(plain, new)), strict=True):
            molecule = self.describe(parsed.smiles) if parsed else None
            self._readings[name] = _Reading(molecule, *parsed[1:]) if parsed and molecule else None

    def molecule(self, name: str) -> Molecule | None:
        """The structure that a name spells out in full."""
        reading = self._readings.get(name)
        return reading.molecule if reading and not reading.ambiguous and not reading.stereo_ignored else None

    def verdict(self, name: str, molecule: Molecule | None) -> Verdict:
        if not molecule or not (reading := self._readings.get(name)):
            return Verdict.UNREAD
        read = reading.molecule
        if reading.ambiguous:
            return Verdict.FITS if has_locant(name) and read.inchikey == molecule.inchikey else Verdict.AMBIGUOUS
        if read.inchikey == molecule.inchikey:
            return Verdict.FITS if reading.stereo_ignored else Verdict.SAME
        with rdBase.BlockLogs():
            if read.inchikey[:14] != molecule.inchikey[:14]:
                return _by_frame(name, read, molecule)
            return _by_stereo(read, molecule) if read.inchikey[-1] == molecule.inchikey[-1] else Verdict.OTHER_FORM


def _by_stereo(read: Molecule, molecule: Molecule) -> Verdict:
    if is_flat(read.inchikey) or is_flat(molecule.inchikey):
        return Verdict.FITS if is_flat(read.inchikey) else Verdict.FINER
    named, drawn = Chem.MolFromSmiles(read.smiles), Chem.MolFromSmiles(molecule.smiles)
    # Tautomers do not match even without stereo, and then nothing can be said of it.
    if drawn.HasSubstructMatch(named, useChirality=True) or not drawn.HasSubstructMatch(named):
        return Verdict.FITS
    return Verdict.FINER if named.HasSubstructMatch(drawn, useChirality=True) else Verdict.CONFLICT


def _by_frame(name: str, read: Molecule, molecule: Molecule) -> Verdict:
    is_isomer = read.formula == molecule.formula
    if is_isomer and SUGAR.search(name):
        return Verdict.FITS
    named, drawn = Chem.MolFromSmiles(read.smiles), Chem.MolFromSmiles(molecule.smiles)
    if _frame(named) != _frame(drawn):
        # OPSIN takes two words that it cannot join, as in "curcumin sulfate", for two molecules.
        is_adduct = "." in read.smiles and "." not in molecule.smiles and not named.HasSubstructMatch(METAL)
        return Verdict.UNREAD if is_adduct else Verdict.CONFLICT
    if is_isomer:
        return Verdict.FITS
    has_parts = "." in read.smiles + molecule.smiles
    return Verdict.OTHER_FORM if has_parts or not is_organic(read) else Verdict.CONFLICT


def _frame(molecule: Chem.Mol) -> set[str]:
    """The elements, and the skeleton of each part with carbon, whatever its bonds to hydrogen and to metals."""
    elements = {atom.GetSymbol() for atom in molecule.GetAtoms()} - {"H", "O"}
    parts = Chem.GetMolFrags(Chem.DeleteSubstructs(molecule, METAL), asMols=True, sanitizeFrags=False)
    organic = (part for part in parts if any(atom.GetAtomicNum() == 6 for atom in part.GetAtoms()))
    return elements | set(map(_skeleton, organic))


def _skeleton(part: Chem.Mol) -> str:
    Chem.RemoveStereochemistry(part)
    return rdMolHash.MolHash(part, rdMolHash.HashFunction.ElementGraph)
