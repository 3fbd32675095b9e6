"""Element symbols, simple ions and molecular formulas."""

import re
from collections import Counter

_PERIODIC_TABLE = """
    H hydrogen He helium Li lithium Be beryllium B boron C carbon N nitrogen O oxygen F fluorine Ne neon Na sodium
    Mg magnesium Al aluminum Si silicon P phosphorus S sulfur Cl chlorine Ar argon K potassium Ca calcium Sc scandium
    Ti titanium V vanadium Cr chromium Mn manganese Fe iron Co cobalt Ni nickel Cu copper Zn zinc Ga gallium
    Ge germanium As arsenic Se selenium Br bromine Kr krypton Rb rubidium Sr strontium Y yttrium Zr zirconium
    Nb niobium Mo molybdenum Tc technetium Ru ruthenium Rh rhodium Pd palladium Ag silver Cd cadmium In indium Sn tin
    Sb antimony Te tellurium I iodine Xe xenon Cs cesium Ba barium La lanthanum Ce cerium Pr praseodymium
    Nd neodymium Pm promethium Sm samarium Eu europium Gd gadolinium Tb terbium Dy dysprosium Ho holmium Er erbium
    Tm thulium Yb ytterbium Lu lutetium Hf hafnium Ta tantalum W tungsten Re rhenium Os osmium Ir iridium Pt platinum
    Au gold Hg mercury Tl thallium Pb lead Bi bismuth Po polonium At astatine Rn radon Fr francium Ra radium
    Ac actinium Th thorium Pa protactinium U uranium Np neptunium Pu plutonium Am americium Cm curium
"""
ELEMENTS: dict[str, str] = dict(re.findall(r"(\w+) (\w+)", _PERIODIC_TABLE))
ELEMENT_NAMES = frozenset(ELEMENTS.values())

_OXIDATION_STATES = {numeral: state for state, numeral in enumerate(("I", "II", "III", "IV", "V", "VI", "VII"), 1)}
_CATION = re.compile(r"([A-Z][a-z]?|[A-Za-z]{3,12}) ?\(?(?:([1-7]?)(\++)([1-7]?)|(?<=\()([IV]{1,3}))\)?")
_CHARGE = re.compile(r"(?:\(([1-4]?)([+-])\)| ([1-4])([+-])|([+-])([1-4]?))$")
_ATOMS = re.compile(r"([A-Z][a-z]?)([1-9][0-9]?)?")
_GROUP = re.compile(r"\(([A-Za-z0-9]+)\)([2-9])")
# Any other formula of one element, or of capitals alone, is more often an abbreviation: P4, B6, BP, PS, SNP.
_BARE_FORMULAS = frozenset(("CO", "NO", "HCN", "HF", "KCN", "KI", "KOH", "H2", "N2", "O2", "O3", "Cl2", "Br2", "I2"))


def read_cation(name: str) -> tuple[str, int] | None:
    """The element and charge of "Ca2+", "Ca(2+)", "Ca++" or "calcium(II)"."""
    if not (match := _CATION.fullmatch(name)):
        return None
    element = ELEMENTS.get(match[1], match[1].lower())
    charge = _OXIDATION_STATES.get(match[5]) if match[5] else int(match[2] or match[4] or len(match[3]))
    # "C2+" and "O2+" count atoms.
    return (element, charge) if charge and element in ELEMENT_NAMES and match[1] not in ("C", "N", "O") else None


def composition_key(formula: str) -> str | None:
    """The atoms and charge of a formula, in a fixed order, if they are few enough to leave little room for isomers."""
    charge = ""
    if match := _CHARGE.search(formula):
        charge = (match[2] or match[4] or match[5]) + (match[1] or match[3] or match[6] or "1")
        formula = formula[: match.start()]
    formula = _GROUP.sub(lambda group: group[1] * int(group[2]), formula)
    if not formula or _ATOMS.sub("", formula):
        return None
    atoms: Counter[str] = Counter()
    for symbol, count in _ATOMS.findall(formula):
        atoms[symbol] += int(count or 1)
    if atoms["C"] > 1 or not atoms.keys() <= ELEMENTS.keys():
        return None
    return "#" + "".join(f"{symbol}{count}" for symbol, count in sorted(atoms.items())) + charge


def formula_key(name: str) -> str | None:
    """The composition of a name, if the name can only be a formula."""
    # Subscripts in brackets or after a space, and a charge that has lost its superscript: SO42-.
    formula = re.sub(
        r"(?<=[A-Za-z][2-9])([2-4][+-])$", r"(\1)", re.sub(r"\((\d+)\)|(?<=[A-Za-z]) (\d)$", r"\1\2", name)
    )
    if formula not in _BARE_FORMULAS:
        symbols = re.findall(r"[A-Z][a-z]?", formula)
        # A repeated symbol spells out a structure, and ONOO- is not NO3-.
        if len(symbols) != len(set(symbols)) or (formula.isalpha() and formula.isupper()):
            return None
        if re.search(r"[A-Za-z]1(?!\d)", formula):  # No formula counts one atom: FB1 is a toxin.
            return None
        if len(symbols) == 1 and not re.fullmatch(r"[A-Za-z]+(?:-|\(\d?-\))", formula):
            return None
    return composition_key(formula)
