"""The identity of a formula: always its composition, and a structure where only one fits."""

import re
from collections.abc import Sequence

from hanpane.documents import Identity
from hanpane.linking.elements import ELEMENTS, NON_METALS, read_cation
from hanpane.linking.formulas import GROUPS, Formula, Item, count_atoms, read_formula
from hanpane.linking.keys import hill_formula
from hanpane.linking.sources import Sources

# Any other formula of one element, or of capitals alone, is more often an abbreviation: P4, B6, BP, PS, SNP.
_BARE = re.compile(r"CO|NO|BN|H(?:F|I|CN|COOH|CHO)|K(?:F|I|OH|CN|SCN|OCN)|(?:H|D|N|O|F|Cl|Br|I)2|O3|S8")
# Without a count, metal and anion. AuNP, BaP and CaM are not such, and InGaAs has any ratio.
_BINARY = re.compile(
    r"[A-Z][a-z](?:O(?:Cl|Br|I|F)?|OO?H|S|Se|Te|As|Sb|N)|(?:Li|Na|Rb|Cs|Cu|Ag|Au|Hg|In|Tl)(?:Cl|Br|I|F)"
)
# A formula names its metal first: PCr is phosphocreatine.
_NON_METAL_FIRST = re.compile(rf"[BCNOPS](?:{'|'.join(sorted(ELEMENTS.keys() - NON_METALS))})")
# No formula counts one atom, unless its other counts are fractions. Nor does it end like a code: SN38, HU210.
_CODE = re.compile(r"^[^.]*[A-Za-z]1(?![\d.])[^.]*$|^[A-Z]+\d{2,}[A-Za-z]?$|^[A-Z]{3,}\d$(?<!O\d)")
# The sum formulas that have no isomers.
_UNIQUE_SUMS = {"C2H2": "C#C", "C2H4": "C=C", "C2H6": "CC", "C3H8": "CCC", "C2F4": "FC(F)=C(F)F", "C2H3Cl": "C=CCl"}
_UNIQUE_SUMS |= {"C2F6": "FC(F)(F)C(F)(F)F", "C2Cl4": "ClC(Cl)=C(Cl)Cl", "C2Cl6": "ClC(Cl)(Cl)C(Cl)(Cl)Cl"}
# A scanner has read O as 0: K4P207.
_RUN_ON = re.compile(r"(?<![CH])(?<=[A-Za-z])\d{3}")
_ALLOY = re.compile(r"(?:[A-Z][a-z][\d.]+){2,}|[A-Z][a-z][2-5][A-Z][a-z]")
_TWO_COUNTS = re.compile(r"\d\D+\d")
_ALKYLS = frozenset((*(f"C{count}H{2 * count + 1}" for count in range(2, 23)), "C6H5", "C6H4", "C6H11", "C2F5", "C6F5"))
_STABLE_RADICALS = ("NO", "NO2", "ClO2")
_ODD_ELEMENTS = frozenset(("H", "B", "N", "F", "P", "Cl", "As", "Br", "I"))
_ORGANIC = re.compile("|".join((*GROUPS, r"C(?![a-z])\d?[HDF]", r"^HC")))
# These count atoms without saying how they are joined: C3H7OH, ClC6H4CHO, CH4N2O.
_OPEN_ISOMER = re.compile(r"C\d+H\d+\D|^CH[2-9]N[2-9]")
# A scanner's CI for Cl, or the start of the analysis that follows a sum formula.
_MISREAD = re.compile(r"CI|^C\d+H\d+.* C$")
_PHASE = re.compile(r"(?:alpha|beta|gamma|delta|epsilon)-")
_SYMBOLS = {name: symbol for symbol, name in ELEMENTS.items()}


def sure_formula(name: str) -> Formula | None:
    """The formula that a plain name is, if it could be nothing else."""
    formula = read_formula(name)
    if not formula or len(formula.atoms) < 2:
        return None
    text = formula.text
    if formula.is_sum and "H" in formula.atoms:
        return formula
    if text.isalpha() or _CODE.search(text):
        return None
    if not formula.atoms.keys() & NON_METALS:
        # An alloy's name, such as Ti6Al4V, gives weights before the symbols.
        return formula if _ALLOY.fullmatch(text) else None
    is_salt = formula.has_metal and not text.isupper()
    return formula if is_salt or "O" in text or "H" in text or _TWO_COUNTS.search(text) else None


def identify_formula(name: str, sources: Sources) -> Identity | None:
    if cation := read_cation(name):
        return _cation(*cation, name, sources)
    if not (formula := read_formula(name)):
        return None
    text, is_sure = formula.text, sure_formula(name) is not None
    is_bare = len(formula.atoms) == 1 or (text.isalpha() and text.isupper() and not _ORGANIC.match(text))
    if is_bare and not (_BARE.fullmatch(text) or (formula.charge and (len(text) > 1 or text in "FI"))):
        return None
    if (not is_sure and _CODE.search(text)) or _RUN_ON.search(text):
        return None
    composition = Identity((), name, formula=hill_formula(formula.atoms, formula.charge))
    if (formula.text in _ALKYLS or _is_haloalkyl(formula)) and not formula.charge:
        return None
    if formula.is_sum and formula.atoms["C"] > 1 and not _ORGANIC.search(text, 2):
        if text in _UNIQUE_SUMS and not formula.charge:
            return sources.with_structure(_UNIQUE_SUMS[text], name)
        return _structure(formula, name, sources) or (composition if is_sure else None)
    if is_group(formula):
        return None
    # RDKit fills a metal's open bonds with hydrogen.
    if (found := _structure(formula, name, sources)) and (found.formula == composition.formula or "D" in text):
        if "[Pr]" in f"{found.smiles}" and _ORGANIC.search(text.replace("Pr", "")):
            return None  # Beside other groups it is propyl.
        if _PHASE.match(name):
            found = found._replace(name=name)  # The index's may be that of another phase.
        is_listed = found.ids and not _NON_METAL_FIRST.fullmatch(text)
        return found if is_listed or is_sure or _ORGANIC.search(text) or _BINARY.fullmatch(text) else None
    # What is left of an organic formula that spells no molecule is a piece of one.
    is_binary = len(formula.atoms) == 2 and text.isalnum() and _TWO_COUNTS.search(text) and not formula.charge
    # Without brackets or a structure to vouch for it, a dash is more often a label's than a charge.
    if formula.charge < 0 and not name.endswith(")") and "]" not in name:
        return None
    if is_sure and not formula.charge and _OPEN_ISOMER.search(text) and not _MISREAD.search(name):
        return composition
    is_whole = formula.has_metal or (len(formula.parts) > 1 and is_sure) or (is_binary and not _ORGANIC.search(text))
    return composition if is_whole and (is_sure or (formula.has_metal and _BINARY.fullmatch(text))) else None


def _is_haloalkyl(formula: Formula) -> bool:
    halogens = sum(formula.atoms.get(symbol, 0) for symbol in ("F", "Cl", "Br", "I"))
    return halogens == 2 * formula.atoms.get("C", 0) + 1 and sum(formula.atoms.values()) == (3 * halogens - 1) / 2 > 1


def _cation(element: str, charge: int, name: str, sources: Sources) -> Identity | None:
    if found := sources.named(f"{element}({charge}+)"):
        return found
    # An oxidation state above this is no free ion.
    if charge > 3 or _SYMBOLS[element] in NON_METALS:
        return None
    parent = sources.named(element)
    return sources.with_structure(f"[{_SYMBOLS[element]}+{charge}]", name, parent and Identity(parent.mesh, name))


def is_group(formula: Formula) -> bool:
    """Whether it has an odd number of electrons, as groups do: CH3, OH, CF3, COOH."""
    if formula.has_metal or formula.text in _STABLE_RADICALS or (formula.text, formula.charge) == ("O2", -1):
        return False
    return (sum(formula.atoms.get(symbol, 0) for symbol in _ODD_ELEMENTS) + formula.charge) % 2 == 1


def _structure(formula: Formula, name: str, sources: Sources) -> Identity | None:
    if any(count % 1 for count in formula.atoms.values()):
        return None
    if _ORGANIC.search(formula.text) and not formula.charge:
        smiles = _smiles(formula, sources)
        return sources.with_structure(smiles, name) if smiles else None
    # A repeated symbol spells out a structure, and ONOO- is not NO3-.
    symbols = re.findall(r"NH4|H2O$|[A-Z][a-z]?", formula.text.replace("OOH", "OH"))
    is_plain = len(symbols) == len(set(symbols)) and "D" not in symbols
    # By composition alone, cyanate is fulminate, and ammonium cyanate urea.
    if is_plain and (found := sources.composed_of(formula.atoms, formula.charge)) and found.smiles:
        return None if "NH4" in symbols and "[NH4+]" not in found.smiles and "." not in found.smiles else found
    # Inorganic atoms seldom stand in the order of their bonds, but those of NH2OH and B(OH)3 do.
    is_chain = not formula.charge and (len(formula.parts) > 1 or not is_plain or "(" in formula.text)
    smiles = _smiles(formula, sources) if is_chain else None
    return sources.with_structure(smiles, name) if smiles else None


def _smiles(formula: Formula, sources: Sources) -> str | None:
    pieces = []
    for items, times in formula.parts:
        assert not isinstance(items, str)
        if times % 1 or not (piece := _part_smiles(items, formula, sources)):
            return None
        pieces += [piece] * int(times)
    return ".".join(pieces)


def _part_smiles(items: Sequence[Item], formula: Formula, sources: Sources) -> str | None:
    from hanpane.linking.condensed import condensed_structure, is_link

    atoms = count_atoms(items)
    if len(formula.parts) > 1 and not {"C", "H"} <= atoms.keys() and (known := sources.composed_of(atoms, 0)):
        return known.smiles
    if "C" in atoms and formula.text.isupper() and not formula.has_metal and "=" not in formula.text and is_link(items):
        return None
    # Oxoanions, as in Fe2(SO4)3 and Mg(ClO4)2, are not written as chains.
    return None if "C" not in atoms and re.search(r"O[2-9]", formula.text) else condensed_structure(items)
