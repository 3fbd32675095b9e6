"""Which compound a small formula stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from hanpane.documents import Identity
from hanpane.linking.keys import composition_key
from hanpane.linking.molecules import Molecule
from hanpane.linking.store import AMBIGUOUS

_FORMULA = re.compile(r"((?:[A-Z][a-z]?\d*)+)(?:([+-])(\d*))?")
_ORGANIC_ELEMENTS = frozenset(("C", "H", "B", "N", "O", "F", "Si", "P", "S", "Cl", "As", "Se", "Br", "I", "Na", "K"))
_RADICAL = re.compile(r"radical|yl$|yl, |ylene$|ylidene$|amidogen|\$l")
_ISOTOPE = re.compile(r"\[\d")


def atoms_of(formula: str) -> Counter[str]:
    """The atoms of a formula without brackets. Any other has none."""
    atoms: Counter[str] = Counter()
    match = _FORMULA.fullmatch(formula)
    for symbol, count in re.findall(r"([A-Z][a-z]?)(\d*)", match[1] if match else ""):
        atoms["H" if symbol in ("D", "T") else symbol] += int(count or 1)
    return atoms


def is_organic(molecule: Molecule) -> bool:
    atoms = atoms_of(molecule.formula)
    return "C" in atoms and len(atoms) > 1 and atoms.keys() <= _ORGANIC_ELEMENTS


def composition_table(compounds: Iterable[tuple[Identity, int]]) -> dict[str, Identity]:
    """File each composition with at most one carbon, given each compound with how many names it has."""
    isomers = defaultdict(list)
    for found, fame in compounds:
        atoms, match = atoms_of(found.formula or ""), _FORMULA.fullmatch(found.formula or "")
        # In text, "CH3" and "CF3" are parts of molecules.
        if match and atoms["C"] < 2 and not _ISOTOPE.search(found.smiles or "") and not _RADICAL.search(found.name):
            charge = int(match[2] + (match[3] or "1")) if match[2] else 0
            isomers[composition_key(atoms, charge)].append((fame * (3 if found.mesh else 1), found))
    return {key: _meant(rivals) for key, rivals in isomers.items()}


def _meant(rivals: list[tuple[int, Identity]]) -> Identity:
    """The best-known one, if the others are the same compound drawn in another way, or curiosities."""
    (fame, best), *others = sorted(rivals, key=lambda rival: -rival[0])
    atoms = atoms_of(best.formula or "")
    # HNO3 is nitric acid although peroxynitrous acid exists, but CH3NO2 is not how one writes nitromethane alone.
    has_isomers = atoms["C"] and atoms["H"] > 1 and atoms.total() - atoms["H"] > 3 and "." not in (best.smiles or "")
    # One or two elements leave room only for other drawings and crystal forms.
    is_simple = len(atoms.keys() - {"O"}) < 2 or (len(atoms) == 2 and "H" not in atoms)
    for other_fame, other in others:
        is_same = (other.inchikey or "")[:14] == (best.inchikey or "")[:14] or (best.mesh and best.mesh == other.mesh)
        if not is_same and (
            has_isomers or (fame < 2 * other_fame and not (is_simple and "." in f"{best.smiles}{other.smiles}"))
        ):
            return AMBIGUOUS
    return best
