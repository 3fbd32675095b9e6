"""Mending drawings that a round trip through InChI, or a registry's habits, took apart."""

import re
from itertools import cycle, pairwise

from rdkit import Chem, rdBase
from rdkit.Chem.MolStandardize import rdMolStandardize

from hanpane.linking.molecules import METAL, Molecule, describe

# These only spare most SMILES a reading by RDKit.
_LONE_ATOM = re.compile(r"(?:^|\.)\[[A-Z][a-z]?\](?:\.|$)")
RADICAL = re.compile(r"\[[CNOS](?:H\d?)?\]")
_IMIDIC = re.compile(r"=N|N\d?=")

_IMIDIC_ACID = Chem.MolFromSmarts("[OH][CX3]=[NX2]")
# The sodium of a molybdate stays an ion.
_LONE_METAL = Chem.MolFromSmarts(f"[$({Chem.MolToSmarts(METAL)});D0;!$([Li,Na,K,Rb,Cs,Ca,Sr,Ba;!+0])]")
_ALKALI = re.compile(r"\[(Li|Na|K|Rb|Cs)\]")
_CARBANION = re.compile(r"\[[Cc]@*H?\d?-")
# Metals that form neutral complexes with neutral ligands: Pd(PPh3)4, Mo(CO)6.
_ZERO_VALENT = re.compile(r"\[(?:Cr|Mo|W|Mn|Re|Fe|Ru|Os|Co|Rh|Ir|Ni|Pd|Pt)\]")
_NO_LIGAND = Chem.MolFromSmarts("[$([O,S;!H0]),$([F,Cl,Br,I;D0]),$([!+0;!$(*#*);!$(*~[!+0])]),$([D0;!$([NH3])])]")


def redrawn(molecule: Molecule) -> Molecule:
    """The same InChIKey, as chemists draw it: an amide for an imidic acid, O=[Cr]=O for [Cr].[O].[O]."""
    smiles = molecule.smiles
    with rdBase.BlockLogs():
        if _has_lone_atom(molecule) or ("." in smiles and RADICAL.search(smiles)):
            smiles = _reconnected(Chem.RWMol(Chem.MolFromSmiles(smiles)))
        elif _IMIDIC.search(smiles) and ("[H]" in smiles or "(O)" in smiles or "OC" in smiles or "(=N)O" in smiles):
            smiles = _as_amide(Chem.MolFromSmiles(smiles))
    mended = describe(smiles) if smiles != molecule.smiles else None
    return mended if mended and mended.inchikey == molecule.inchikey else molecule


def _has_lone_atom(molecule: Molecule) -> bool:
    return "." in molecule.smiles and _LONE_ATOM.search(molecule.smiles) is not None


def is_in_pieces(molecule: Molecule) -> bool:
    """Whether a neutral atom lies beside the rest. CAS writes any sodium salt as the acid and [Na], in any ratio."""
    if not _has_lone_atom(molecule):
        return False
    ligands = [part for part in molecule.smiles.split(".") if not _ZERO_VALENT.fullmatch(part)]
    return not ligands or Chem.MolFromSmiles(".".join(ligands)).HasSubstructMatch(_NO_LIGAND)


def as_salt(molecule: Molecule) -> Molecule | None:
    """Give each atom of an alkali metal the place of a proton, the most acidic first."""
    if not _ALKALI.search(molecule.smiles):
        return None
    with rdBase.BlockLogs():
        salt = rdMolStandardize.Reionize(Chem.MolFromSmiles(molecule.smiles))
    smiles = Chem.MolToSmiles(salt)
    return None if Chem.GetFormalCharge(salt) or _CARBANION.search(smiles) else describe(smiles)


def _as_amide(molecule: Chem.Mol) -> str:
    options = Chem.RemoveHsParameters()
    options.removeDefiningBondStereo = True  # type: ignore[assignment]
    molecule = Chem.RemoveHs(molecule, options)
    while match := molecule.GetSubstructMatch(_IMIDIC_ACID):
        oxygen, carbon, nitrogen = match
        molecule.GetBondBetweenAtoms(oxygen, carbon).SetBondType(Chem.BondType.DOUBLE)
        molecule.GetBondBetweenAtoms(carbon, nitrogen).SetBondType(Chem.BondType.SINGLE)
        for atom in map(molecule.GetAtomWithIdx, (oxygen, nitrogen)):
            atom.SetNoImplicit(False)
            atom.SetNumExplicitHs(0)
        molecule.UpdatePropertyCache(strict=False)
    return Chem.MolToSmiles(molecule)


def _reconnected(molecule: Chem.RWMol) -> str:
    """Bond each open valence to a lone metal atom. Where there are several metals, oxygens bridge them first."""
    metals = [index for (index,) in molecule.GetSubstructMatches(_LONE_METAL)]
    unbound = [atom for atom in molecule.GetAtoms() if atom.GetNumRadicalElectrons() and atom.GetIdx() not in metals]
    unbound.sort(key=lambda atom: -atom.GetNumRadicalElectrons())
    bridges = list(pairwise(metals))
    # The ends of the chain take the other atoms first: O=[Fe]O[Fe]O[Fe]=O.
    takers = cycle([*metals[:1], *reversed(metals[1:])])
    for atom in unbound if metals else ():
        order = min(atom.GetNumRadicalElectrons(), 3)
        atom.SetNumRadicalElectrons(0)
        for metal, share in [(end, 1) for end in bridges.pop()] if bridges and order == 2 else [(next(takers), order)]:
            molecule.AddBond(atom.GetIdx(), metal, Chem.BondType.values[share])
    molecule.UpdatePropertyCache(strict=False)
    return Chem.MolToSmiles(molecule)
