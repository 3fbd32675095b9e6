"""Element symbols and names, and simple cations."""

import re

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
NON_METALS = frozenset(re.findall(r"\w+", "H He B C N O F Ne Si P S Cl Ar As Se Br Kr Te I Xe At Rn"))

_OXIDATION_STATES = {numeral: state for state, numeral in enumerate(("I", "II", "III", "IV", "V", "VI", "VII"), 1)}
_CATION = re.compile(
    r"([A-Z][a-z]?|[A-Za-z]{3,12}) ?\(?(?:([1-7]?)(\++)([1-7]?)|(?<=\()([IV]{1,3})|(?<=^[A-Z][a-z])(III?|IV|VI))\)?"
)


def read_cation(name: str) -> tuple[str, int] | None:
    """The element and charge of "Ca2+", "Ca(2+)", "Ca++", "calcium(II)" or "CaII"."""
    if not (match := _CATION.fullmatch(name)):
        return None
    element = ELEMENTS.get(match[1], match[1].lower())
    numeral = match[5] or match[6]
    charge = _OXIDATION_STATES.get(numeral) if numeral else int(match[2] or match[4] or len(match[3]))
    # "C2+" and "O2+" count atoms.
    return (element, charge) if charge and element in ELEMENT_NAMES and match[1] not in ("C", "N", "O") else None
