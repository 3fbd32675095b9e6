"""Which of many SMILES hold a substructure."""

import re
from collections.abc import Iterable

from rdkit import Chem, rdBase
from rdkit.Chem import rdSubstructLibrary

from hanpane.errors import HanpaneError
from hanpane.formats.building import shown

_ONLY_SMARTS = re.compile(r"\[#|[~*]")
_AROMATIC_ATOM = re.compile(r"(?<![A-Z])[cn]|[CNO]c")
_RING_BOND = re.compile(r"[^\[H+\-\d]\d")


def read_pattern(text: str) -> Chem.Mol:
    """Read a SMILES, in which rings may be written either way, or else a SMARTS."""
    with rdBase.BlockLogs():
        is_one_word = len(text.split()) == 1 and text.isascii()
        if is_one_word and not _ONLY_SMARTS.search(text) and (molecule := Chem.MolFromSmiles(text)):
            for atom in molecule.GetAtoms():
                atom.SetNumRadicalElectrons(0)
            # Hydrogens that are written out, as in [OH] or [nH], must be there.
            written = [
                atom.GetIdx() for atom in molecule.GetAtoms() if atom.GetNoImplicit() and not atom.GetChiralTag()
            ]
            return Chem.MergeQueryHs(Chem.AddHs(molecule, onlyOnAtoms=written)) if written else molecule
        if is_one_word and (pattern := Chem.MolFromSmarts(text)):
            return pattern
    raise HanpaneError(f"the substructure {shown(text)} is neither a SMILES nor a SMARTS")


def matching(pattern: Chem.Mol, structures: Iterable[str], threads: int) -> list[str]:
    """Finding aromatic rings takes four fifths of RDKit's time, so it is left out where a SMILES marks them."""
    marked: list[str] = []
    unmarked: list[str] = []
    for smiles in structures:
        may_hide_rings = "=" in smiles and not _AROMATIC_ATOM.search(smiles) and _RING_BOND.search(smiles)
        (unmarked if may_hide_rings else marked).append(smiles)
    found = []
    for holder, group in (
        (rdSubstructLibrary.CachedTrustedSmilesMolHolder(), marked),
        (rdSubstructLibrary.CachedSmilesMolHolder(), unmarked),
    ):
        for smiles in group:
            holder.AddSmiles(smiles)
        with rdBase.BlockLogs():
            library = rdSubstructLibrary.SubstructLibrary(holder)
            numbers = library.GetMatches(pattern, numThreads=threads, maxResults=-1) if group else ()
        found += [group[number] for number in numbers]
    return found
