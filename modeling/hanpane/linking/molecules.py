"""What RDKit says of a structure. Importing this imports RDKit, so import it only once a structure is at hand."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from threading import RLock
from typing import NamedTuple

from rdkit import Chem, rdBase
from rdkit.Chem import rdinchi
from rdkit.Chem.MolStandardize import rdMolStandardize

from hanpane.linking.keys import hill_formula

_LOG_SWITCH = RLock()
_WATER = "O"
_BROKEN_ARENES = [
    Chem.MolFromSmarts(f"[CX4H0]1{rest}1") for rest in ("[C,N]=C[C,N]=C[CH2,NH]", "C=[C,N][CH2,NH]C=[C,N]")
]
_MAY_CHANGE = re.compile(r"[/\\]|\[(?!N\+\]|O-\]|nH\])")
_CARBANION = Chem.MolFromSmarts("[#6-;!$(*#*)]")
# Alkali and alkaline earth metals. A compound of any other metal is not a form of its ligand.
_SALT_METALS = frozenset((3, 11, 12, 19, 20, 37, 55))
_NON_METALS = frozenset((1, 5, 6, 7, 8, 9, 14, 15, 16, 17, 33, 34, 35, 52, 53))
METAL = Chem.MolFromSmarts("[" + "".join(f"!#{number}" for number in sorted(_NON_METALS)) + "]")
# Acids and bases of drugs' salts, beside those that RDKit lists.
_COUNTER_IONS = (
    "OC(=O)c1cc2ccccc2c(Cc2c(O)c(C(O)=O)cc3ccccc23)c1O OS(=O)(=O)c1ccccc1 OCCS(O)(=O)=O OS(=O)(=O)CCS(O)(=O)=O"
    " CCS(O)(=O)=O COS(O)(=O)=O OS(=O)(=O)c1ccc2ccccc2c1 OC(=O)c1ccc2ccccc2c1O CC1(C)C2CCC1(CS(O)(=O)=O)C(=O)C2"
    " OCC(O)C(O)C(O)C(O)C(O)=O OCC1OC(OC(C(O)CO)C(O)C(O)C(O)=O)C(O)C(O)C1O OC(=O)CC(O)C(O)=O OC(=O)C(O)=O"
    " OC(=O)CCC(O)=O OC(=O)CC(O)(CC(O)=O)C(O)=O OC(=O)C(O)C(O)C(O)=O OC(=O)C=CC(O)=O CC(O)C(O)=O"
    " NC(CO)(CO)CO CNCC(O)C(O)C(O)C(O)CO C[N+](C)(C)CCO NCCO OCCNCCO CNC CC(C)N CC(C)(C)N"
)


@contextmanager
def quiet_rdkit() -> Iterator[None]:
    """RDKit's log has one switch for the whole process, so threads take turns."""
    with _LOG_SWITCH, rdBase.BlockLogs():
        yield


class Molecule(NamedTuple):
    """A canonical SMILES, with the standard InChIKey and the Hill formula that follow from it."""

    smiles: str
    inchikey: str
    formula: str


@lru_cache(4096)
def describe(smiles: str) -> Molecule | None:
    """None if RDKit cannot read the SMILES, or if it has no InChI, as where a `*` stands for the rest."""
    with quiet_rdkit():
        if not (molecule := _read(smiles)):
            return None
        canonical = Chem.MolToSmiles(molecule)
        # The key is that of the SMILES that is handed out, and writing can change stereo marks and bracketed atoms.
        if canonical != smiles and _MAY_CHANGE.search(smiles) and not (molecule := _read(canonical)):
            return None
        if not (inchikey := rdinchi.MolToInchiKey(molecule)):
            return None
    atoms: Counter[str] = Counter()
    for atom in map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms())):
        atoms[atom.GetSymbol()] += 1
        atoms["H"] += atom.GetTotalNumHs()
    return Molecule(canonical, inchikey, hill_formula(+atoms, Chem.GetFormalCharge(molecule)))


def as_racemate(smiles: str) -> str:
    """A SMILES can draw only one enantiomer, so a chiral molecule loses its centres' marks. An achiral one stays."""
    mirrored = re.sub("@@?", lambda mark: "@" * (3 - len(mark[0])), smiles)
    return smiles if describe(smiles) == describe(mirrored) else smiles.replace("@", "")


def ring_marks(smiles: str) -> set[str]:
    """The descriptors "r" and "s" that the molecule's centres have."""
    with quiet_rdkit():
        molecule = _read(smiles)
    centres = Chem.FindMolChiralCenters(molecule, useLegacyImplementation=False) if molecule else ()
    return {mark for _, mark in centres if mark.islower()}


def has_broken_arene(smiles: str) -> bool:
    """Whether a six-membered ring would be aromatic but for one atom with two substituents."""
    with quiet_rdkit():
        molecule = _read(smiles)
    return molecule is not None and any(map(molecule.HasSubstructMatch, _BROKEN_ARENES))


def parent_of(smiles: str) -> Molecule | None:
    """The neutral compound that this is a salt, ion or hydrate of. None if it is its own parent.

    An inorganic salt or a metal complex only loses its water, and a mixture of two drugs has no parent.
    """
    with quiet_rdkit():
        if not (whole := _read(smiles)):
            return None
        parts = {Chem.MolToSmiles(part): part for part in Chem.GetMolFrags(whole, asMols=True)}
        if (core := _core([part for text, part in parts.items() if text != _WATER])) is not None:
            parent = Chem.MolToSmiles(core)
        else:
            parent = ".".join(part for part in Chem.MolToSmiles(whole).split(".") if part != _WATER)
        return describe(parent) if parent != Chem.MolToSmiles(whole) else None


def _read(smiles: str) -> Chem.Mol | None:
    # RDKit takes what follows a space for the molecule's name.
    return Chem.MolFromSmiles(smiles) if len(smiles.split()) == 1 and smiles.isascii() else None


def _core(parts: list[Chem.Mol]) -> Chem.Mol | None:
    """The one organic part, uncharged, beside which all others are counter-ions or solvents."""
    if any(atom.GetAtomicNum() not in _NON_METALS | _SALT_METALS for part in parts for atom in part.GetAtoms()):
        return None
    if any(part.HasSubstructMatch(_CARBANION) for part in parts):
        return None
    organic, uncharger, remover, counter_ions = _tools()
    neutral = (uncharger.uncharge(part) for part in parts if part.HasSubstructMatch(organic))
    candidates = list({Chem.MolToSmiles(part): part for part in neutral}.values())
    if len(candidates) > 1:
        candidates = [
            part
            for part in candidates
            if Chem.MolToSmiles(part, isomericSmiles=False) not in counter_ions and remover.remove(part).GetNumAtoms()
        ]
    return candidates[0] if len(candidates) == 1 else None


@cache
def _tools() -> tuple[Chem.Mol, rdMolStandardize.Uncharger, rdMolStandardize.FragmentRemover, set[str]]:
    organic = Chem.MolFromSmarts("[#6;!H0,$(*~[#6]),$(*(~[#7])~[#7])]")
    remover = rdMolStandardize.FragmentRemover(leave_last=False)
    return organic, rdMolStandardize.Uncharger(), remover, set(map(Chem.CanonSmiles, _COUNTER_IONS.split()))
