"""The structure that a condensed formula spells out: CH3COOH, (EtO)3P, t-BuOK, Pd(OAc)2, Bu4NBr.

Read from left to right, each atom uses up its valence on what follows it, and passes the rest on to the next atom
of the chain. A formula that leaves a valence open, or closes too early, has no structure.
"""

import re
from collections.abc import Iterator, Sequence

from rdkit import Chem
from rdkit.Chem.MolStandardize import rdMolStandardize

from hanpane.linking.elements import ELEMENTS, NON_METALS
from hanpane.linking.formulas import GROUPS, Item
from hanpane.linking.molecules import quiet_rdkit

_VALENCES = {
    **dict.fromkeys(ELEMENTS.keys() - NON_METALS, (2, 3, 4)),
    **dict.fromkeys(("Be", "Mg", "Ca", "Sr", "Ba", "Zn", "Cd", "Hg", "O"), (2,)),
    **dict.fromkeys(("B", "N", "Al", "Ga", "In"), (3,)),
    **dict.fromkeys(("C", "Si", "Ge"), (4,)),
    **dict.fromkeys(("S", "Se", "Te"), (2, 4, 6)),
    **dict.fromkeys(("P", "As"), (3, 5)),
}
# How several of these are joined is not written.
_NO_CHAINS = (ELEMENTS.keys() - NON_METALS - {"Li", "Na", "K", "Rb", "Cs", "Ag"}) | {"C"}
_OPEN_END = "*"
# What takes one bond, as SMILES. Every other unit is an atom of the chain.
_ENDS = {
    **{group: smiles for group, (_, smiles) in GROUPS.items()},
    **{symbol: f"[{symbol}]" for symbol in ("H", "F", "Cl", "Br", "I", "Li", "Na", "K", "Rb", "Cs", "Ag")},
    **{"D": "[2H]", "NO2": "[N+](=O)[O-]", "N3": "N=[N+]=[N-]", "C6F5": "c1c(F)c(F)c(F)c(F)c1F", _OPEN_END: "*"},
}
# Runs of items that stand for one thing, and carboxyl as it is written at the left of a chain.
_IDIOMS = {
    ("C2", "H5"): ["Et"],
    ("C6", "H5"): ["Ph"],
    ("C6", "F5"): ["C6F5"],
    ("N", "O2"): ["NO2"],
    ("O2", "N"): ["NO2"],
    ("N3",): ["N3"],
    ("O2", "C"): ["O", "C", "O"],
    ("O", "O", "C"): ["O", "C", "O"],
}
_ANION = re.compile(r"(?:(O|F|Cl|Br|I)|\[(OH)\])(.*)")
_ANIONS = {"HSO4": "OS(=O)(=O)[O-]", "ClO4": "[O-]Cl(=O)(=O)=O", "NO3": "[O-][N+](=O)[O-]", "BH4": "[BH4-]"}
_ANIONS |= {"BF4": "F[B-](F)(F)F", "PF6": "F[P-](F)(F)(F)(F)F", "CN": "[C-]#N"}
# PhSO2Na and Me3SOI are salts, whose ions a chain cannot show.
_MISDRAWN_SALT = Chem.MolFromSmarts("O=S[Li,Na,K,Cs,Ag,I]")
_BONDS = {1: "", 2: "=", 3: "#"}
_MOST_UNITS = 60
_MOST_STEPS = 2000


def condensed_structure(items: Sequence[Item]) -> str | None:
    """The SMILES of the whole molecule that the items spell."""
    with quiet_rdkit():
        molecule = Chem.MolFromSmiles(_onium_salt(items) or _chain(_units(_spread(items))) or "?")
        if not molecule or molecule.HasSubstructMatch(_MISDRAWN_SALT):
            return None
        return Chem.MolToSmiles(rdMolStandardize.MetalDisconnector().Disconnect(molecule))


def _spread(items: Sequence[Item]) -> Sequence[Item]:
    """Me2S2 has one methyl at each end."""
    if len(items) == 2 and items[0].times == 2 and items[1].times > 1 and items[1].unit in ("O", "S", "Se", "Te"):
        return [end := Item(items[0].unit), items[1], end]
    return items


def is_link(items: Sequence[Item]) -> bool:
    """Whether the items can also be a piece from the middle of a chain, as OCH2 and NHCO can."""
    with quiet_rdkit():
        units = _units(items)
    return bool(units) and not _end(units[0]) and _chain([_OPEN_END, *units, _OPEN_END]) is not None


def _written(items: Sequence[Item]) -> list[str]:
    return [f"{unit}{times:g}" if times != 1 else str(unit) for unit, times in items]


def _units(items: Sequence[Item]) -> list[str]:
    """The items one by one. A bracket that holds a substituent becomes "-" and its SMILES; any other is opened."""
    written = _written(items)
    units: list[str] = []
    position = 0
    while position < len(items):
        idiom = next((run for run in _IDIOMS if tuple(written[position : position + len(run)]) == run), None)
        unit, times = items[position]
        position += len(idiom or "1")
        if idiom:
            units += _IDIOMS[idiom]
        elif times % 1 or len(units) + times > _MOST_UNITS or (times > 1 and unit in _NO_CHAINS):
            return []
        elif isinstance(unit, str):
            units += [unit] * int(times)
        elif inner := _units(unit):
            smiles = _substituent(inner, leading=not units)
            units += (["-" + smiles] if smiles else inner) * int(times)
        else:
            return []
    return units if len(units) <= _MOST_UNITS else []


def _substituent(units: list[str], *, leading: bool) -> str | None:
    """A substituent's SMILES, from the atom that bonds. At the left of a formula, that atom is usually the last."""
    if units == ["H"]:
        return "[H]"
    readings = [[_OPEN_END, *units], [*units, _OPEN_END]]
    for reading in reversed(readings) if leading else readings:
        if (smiles := _chain(reading)) and (molecule := Chem.MolFromSmiles(smiles)):
            end = next(atom.GetIdx() for atom in molecule.GetAtoms() if not atom.GetAtomicNum())
            return Chem.MolToSmiles(molecule, rootedAtAtom=end).removeprefix("*")
    return None


def _end(unit: str) -> str | None:
    return unit[1:] if unit[0] == "-" else _ENDS.get(unit)


def _chain(units: list[str]) -> str | None:
    first = next((position for position, unit in enumerate(units) if not _end(unit)), None)
    if first is None:
        return _joined(*map(_end, units)) if len(units) == 2 else None  # type: ignore[arg-type]
    steps = iter(range(_MOST_STEPS))
    rest = units[:first] + units[first + 1 :]
    for valence in _valences(units[first], units[first + 1 :]):
        if valence >= first and (tail := _continued(rest, valence, steps)) is not None:
            return f"[{units[first]}]{tail}"
    return None


def _valences(unit: str, following: list[str]) -> tuple[int, ...]:
    """The likeliest first. Before O that is the highest: MeSO2Cl is no peroxide."""
    valences = _VALENCES.get(unit, ())
    if unit in ("S", "Se", "Te") and not {"O", "F", "Cl"} & {*following}:
        return valences[:1]
    return valences[:: -1 if following[:1] == ["O"] and unit in NON_METALS else 1]


def _continued(units: list[str], free: int, steps: Iterator[int]) -> str | None:
    """The SMILES of what follows an atom that has `free` valences left."""
    if not units or not free or next(steps, None) is None:
        return None if units or free else ""
    unit, rest = units[0], units[1:]
    if end := _end(unit):
        readings = [(f"({end})", free - 1)]
    else:
        # By convention, O is doubly bound wherever it can be: MeSOMe is the sulfoxide.
        readings = [("(=O)", free - 2)] if unit == "O" and free > 1 else []
        readings += [
            (f"{_BONDS[free]}[{unit}]", valence - free) for valence in _valences(unit, rest) if free <= min(valence, 3)
        ]
    for smiles, left in readings:
        if (tail := _continued(rest, left, steps)) is not None:
            return smiles + tail
    if units[:2] == ["O", "H"] and (tail := _continued(units[2:], free - 1, steps)) is not None:
        return "(O)" + tail  # CH3CHOHCH3
    return None


def _joined(one: str, other: str) -> str:
    """Two substituents, bonded to each other."""
    head = one.index("]") + 1 if one[0] == "[" else 2 if one.startswith(("Cl", "Br")) else 1
    head += one[head : head + 1].isdigit()
    return f"{one[:head]}({other}){one[head:]}"


def _onium_salt(items: Sequence[Item]) -> str | None:
    """NH4OAc, Bu4NBr or (CH3)4NOH."""
    for centre, around in (items[:2], items[1::-1]) if len(items) > 2 else ():
        arms = _units([around]) if centre in (Item("N"), Item("P")) and around.times == 4 else ()
        if len(arms) == 4 and (arm := _end(arms[0])):
            cation = f"[{centre.unit}+]{f'({arm})' * 4}"
            if known := _ANIONS.get("".join(_written(items[2:]))):
                return f"{cation}.{known}"
            rest = _substituent(_units(items[2:]), leading=False)
            if anion := _ANION.fullmatch("[OH]" if rest == "O" else rest or ""):
                return f"{cation}.[{anion[1] or anion[2]}-]{anion[3]}"
    return None
