"""Which of many SMILES hold a substructure."""

import re
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any

from rdkit import Chem, rdBase
from rdkit.Chem import rdSubstructLibrary

from hanpane.errors import HanpaneError
from hanpane.formats.building import shown

_ONLY_SMARTS = re.compile(r"\[#|[~*]")
_AT_ONCE = 5_000
_RECURSION = re.compile(r"\$\(.*\)")
# An atom's first condition, unless a "," offers another in its place.
_FIRST_CONDITION = re.compile(r"\[?(#?\w+)(?:&[^,;]*)?(?:[;\]]|$)")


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
    """Finding aromatic rings takes four fifths of RDKit's time, so it is spent only where the bare skeleton fits."""
    elements = list(map(_element, pattern.GetAtoms()))
    candidates = list(structures)
    for element, count in Counter(filter(None, elements)).items():
        symbol = Chem.GetPeriodicTable().GetElementSymbol(element).upper()
        candidates = [smiles for smiles in candidates if smiles.upper().count(symbol) >= count]
    skeleton = Chem.RWMol()
    for element in elements:
        skeleton.AddAtom(Chem.AtomFromSmarts(f"[#{element}]" if element else "*"))
    for bond in pattern.GetBonds():
        count = skeleton.AddBond(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())
        skeleton.ReplaceBond(count - 1, Chem.BondFromSmarts("~"))
    chunks = (candidates[start : start + _AT_ONCE] for start in range(0, len(candidates), _AT_ONCE))
    # RDKit's own threads can crash the process when one of them meets a bad structure.
    with rdBase.BlockLogs(), ThreadPoolExecutor(threads) as pool:
        return list(chain.from_iterable(pool.map(partial(_in_chunk, pattern, skeleton), chunks)))


def _in_chunk(pattern: Chem.Mol, skeleton: Chem.Mol, some: list[str]) -> list[str]:
    try:
        some = _matches(skeleton, some, rdSubstructLibrary.CachedTrustedSmilesMolHolder())
        return _matches(pattern, some, rdSubstructLibrary.CachedSmilesMolHolder())
    except Chem.MolSanitizeException:  # One odd valence, as in a user's N(=O)=O, stops a library's search.
        own = Chem.Mol(pattern)
        return [one for one in some if (read := Chem.MolFromSmiles(one)) and read.HasSubstructMatch(own)]


def _element(atom: Chem.Atom) -> int:
    """The atomic number that an atom of a pattern is sure to ask for, or 0."""
    if not atom.HasQuery():
        return atom.GetAtomicNum()
    first = _FIRST_CONDITION.match(_RECURSION.sub(",", atom.GetSmarts()))
    return Chem.AtomFromSmarts(f"[{first[1]}]").GetAtomicNum() if first else 0


def _matches(pattern: Chem.Mol, structures: list[str], holder: Any) -> list[str]:
    for smiles in structures:
        holder.AddSmiles(smiles)
    library = rdSubstructLibrary.SubstructLibrary(holder)
    numbers = library.GetMatches(Chem.Mol(pattern), numThreads=1, maxResults=-1) if structures else ()
    return [structures[number] for number in numbers]
