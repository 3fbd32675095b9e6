"""Reading formulas as people write them: H2SO4, Et3N, CuSO4·5H2O, LiNi0.8Co0.1Mn0.1O2, H 2 O 2."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from hanpane.linking import keys
from hanpane.linking.elements import ELEMENTS, NON_METALS

# Each group's atoms, and its SMILES from the atom that bonds.
GROUPS = {
    "Me": ("CH3", "C"),
    "Et": ("C2H5", "CC"),
    "nPr": ("C3H7", "CCC"),
    "iPr": ("C3H7", "C(C)C"),
    "Bu": ("C4H9", "CCCC"),
    "nBu": ("C4H9", "CCCC"),
    "iBu": ("C4H9", "CC(C)C"),
    "sBu": ("C4H9", "C(C)CC"),
    "tBu": ("C4H9", "C(C)(C)C"),
    "Cy": ("C6H11", "C1CCCCC1"),
    "Ph": ("C6H5", "c1ccccc1"),
    "Bn": ("C7H7", "Cc1ccccc1"),
    "Ac": ("C2H3O", "C(C)=O"),
    "Bz": ("C7H5O", "C(=O)c1ccccc1"),
    "Piv": ("C5H9O", "C(=O)C(C)(C)C"),
    "Boc": ("C5H9O2", "C(=O)OC(C)(C)C"),
    "Cbz": ("C8H7O2", "C(=O)OCc1ccccc1"),
    "Fmoc": ("C15H11O2", "C(=O)OCC1c2ccccc2-c2ccccc21"),
    "Ms": ("CH3O2S", "S(C)(=O)=O"),
    "Ts": ("C7H7O2S", "S(=O)(=O)c1ccc(C)cc1"),
    "Tf": ("CF3O2S", "S(=O)(=O)C(F)(F)F"),
    "TMS": ("C3H9Si", "[Si](C)(C)C"),
    "TES": ("C6H15Si", "[Si](CC)(CC)CC"),
    "TBS": ("C6H15Si", "[Si](C)(C)C(C)(C)C"),
    "TBDMS": ("C6H15Si", "[Si](C)(C)C(C)(C)C"),
    "TIPS": ("C9H21Si", "[Si](C(C)C)(C(C)C)C(C)C"),
    "TBDPS": ("C16H19Si", "[Si](c1ccccc1)(c1ccccc1)C(C)(C)C"),
}
_LIGANDS = {
    "acac": "C5H7O2",
    "bpy": "C10H8N2",
    "cod": "C8H12",
    "Cp": "C5H5",
    "dba": "C17H14O",
    "dppe": "C26H24P2",
    "dppf": "C34H28FeP2",
    "dppp": "C27H26P2",
    "phen": "C12H8N2",
}
_SPELT_OUT = {"D": "H", **_LIGANDS, **{group: atoms for group, (atoms, _) in GROUPS.items()}}
# In a formula, Ar is an aryl group.
_SYMBOLS = sorted({*ELEMENTS, *_SPELT_OUT} - {"Ar"}, key=len, reverse=True)
_TOKEN = re.compile(rf"([(\[])|(?:([)\]])|({'|'.join(_SYMBOLS)}))(0?\.\d+|[1-9]\d{{0,2}}(?:\.\d+)?)?")
_LONGEST = 80
_CAN_BE_FORMULA = re.compile(r"[^A-Z]{0,8}[A-Z](?!.*[a-z]{5})[\w ()\[\].·×*=═≡+/⁄-]*", re.ASCII)
_METAL = "|".join(sorted(ELEMENTS.keys() - NON_METALS))
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(?:alpha|beta|gamma|delta|epsilon|g|h)-(?=[A-Z])", ""),  # A crystal phase.
        (r"(?:\b([nist])(?:so|ec|ert)?-?)(?=Pr|Bu)", r"\1"),
        (r"(?<=[A-Z)])-([nist])-?(?=Pr|Bu)|(?<=O[nist])-(?=Pr|Bu)|^p-(?=Ts)", r"\1"),
        (rf"({_METAL})\((?:I{{2,3}}|IV|VI{{0,2}}|I(?=\)[A-Z]))\)", r"\1"),
        (r"\((\d+)\)", r"\1"),
        (r"([·. ]\d*)H20$", r"\1H2O"),
        (r"(?<=[·.])1[/⁄]2 ?(?=H2O$)", "0.5"),
        (r"(?<=[\w)]) (?:x )?(?=\d+(?:\.\d+)? ?H2O$)|[×*]", "·"),
        (r"^([^·.]*[\d)]) (?=H2O$)", r"\1·"),
        (r" (?=[\d().·+-])|(?<=[\d().·]) ", ""),
        (r"(?<![A-Za-z]0)(?<![·.]\d)\.(?=(?:\d+(?:\.\d+)?)?(?:H2O|HCl|HBr)$)|\.(?=[A-Z])", "·"),
    )
]
# After a count, a charge has lost its superscript: SO42-.
_CHARGE = re.compile(r"(?:\(([1-4]?)([+-])\)|(?:(?<=[A-Za-z)][2-9])|(?<=\]))([2-4])([+-])|([+-])([1-4]?))$")
_MULTIPLIER = re.compile(r"\d+(?:\.\d+)?")
_BOND = re.compile(r"(?<=.)[=═≡-](?=.)")
_SUM = re.compile(r"C\d+(?:[A-Z][a-z]?\d*)+")
# Ac alone beside a metal or H means acetate, and Me beside O alone any metal. Pr before H is propyl, of either kind.
# Pa is a pressure, Ra and (Rb) are substituents, II is a state, and (C) a support.
_UNCLEAR = re.compile(
    r"(?<![ONS])(?<!NH)Ac(?!\d?(?:O|Cl|Br|N|S))|^MeO\d?$|(?<![ni])Pr(?=.*(?:H|Et|Si))|Y$|^CD\d$"
    r"|SiPr|H.*(?<![ni])Pr|Pa.|.Ra|\(R[a-z]\)|[NO]R[bef]|II|\[[IV]+\]|\(C\)$|[a-z]\d+D$"
    # A second metal in brackets, as in Ga(In)As, replaces some of the first.
    rf"|[A-Z][a-z]\((?:{_METAL})\)(?!\d)(?<!Ac\))"
)


class Item(NamedTuple):
    """An element, a group's abbreviation or what a bracket holds, with its count."""

    unit: "str | tuple[Item, ...]"
    times: float = 1


class Formula(NamedTuple):
    """`parts` are what dots set apart, such as a salt and its water."""

    text: str
    parts: tuple[Item, ...]
    atoms: dict[str, float]
    charge: int

    @property
    def is_sum(self) -> bool:
        """Whether it only counts the atoms of an organic molecule, as C4H6O6 does."""
        symbols = re.findall(r"[A-Z][a-z]?", self.text)
        return bool(_SUM.fullmatch(self.text)) and len(symbols) == len({*symbols} & self.atoms.keys())

    @property
    def has_metal(self) -> bool:
        return not self.atoms.keys() <= NON_METALS


def read_formula(name: str) -> Formula | None:
    """Read a plain name as a formula. Many abbreviations and codes can be read so too: PCB, SN38."""
    if len(name) > _LONGEST or not _CAN_BE_FORMULA.fullmatch(name):
        return None
    if not name.isalnum():
        for pattern, replacement in _TIDYING:
            name = pattern.sub(replacement, name)
    charge = 0
    if match := _CHARGE.search(name):
        charge = int((match[2] or match[4] or match[5]) + (match[1] or match[3] or match[6] or "1"))
        name = name[: match.start()]
    if _UNCLEAR.search(name):
        return None
    parts = []
    for number, part in enumerate(name.split("·")):
        times = _MULTIPLIER.match(part) if "·" in name and (number or part[:1] in "23456789") else None
        part = part[times.end() :] if times else part
        if not (items := _items(_BOND.sub("", part) if "CH" in part else part)):
            return None
        parts.append(Item(items, float(times[0]) if times else 1))
    return Formula(name, tuple(parts), count_atoms(parts), charge)


def count_atoms(items: Iterable[Item]) -> dict[str, float]:
    atoms: defaultdict[str, float] = defaultdict(float)
    for unit, times in items:
        if isinstance(unit, str) and unit not in _SPELT_OUT:
            atoms[unit] += times
            continue
        for symbol, count in count_atoms(_items(_SPELT_OUT[unit]) if isinstance(unit, str) else unit).items():
            atoms[symbol] += count * times
    return dict(atoms)


def _items(text: str) -> tuple[Item, ...]:
    """Empty if the text is no formula."""
    levels: list[list[Item]] = [[]]
    position = 0
    while token := _TOKEN.match(text, position):
        position = token.end()
        if token[1]:
            levels.append([])
        elif token[3] or (len(levels) > 1 and levels[-1]):
            item = Item(token[3] or tuple(levels.pop()), float(token[4] or 1))
            levels[-1].append(item)
        else:
            return ()
    return tuple(levels[0]) if position == len(text) and len(levels) == 1 else ()


def composition_key(text: str) -> str | None:
    formula = read_formula(text)
    return keys.composition_key(formula.atoms, formula.charge) if formula and formula.atoms.get("C", 0) < 2 else None
