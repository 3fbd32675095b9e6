"""The identity that the index gives a name, unless the name is wider than the compound that it is filed under."""

import re

from hanpane.documents import Identity
from hanpane.linking.elements import ELEMENT_NAMES, read_cation
from hanpane.linking.formulas import read_formula
from hanpane.linking.from_formula import is_group, sure_formula
from hanpane.linking.keys import hill_formula, name_key, respelt
from hanpane.linking.plurals import is_plural, singular
from hanpane.linking.sources import Sources

# No one calls butyrate "ethylacetate": such a name is an ester that has lost its space.
_CLOSED_ESTER = re.compile(
    r"((?:[nt]-|tert-|sec-|iso)?(?:meth|eth|prop|but|pent|am|hex|vin|all|benz)yl)-?"
    r"((?:chloro|bromo|cyano|aceto)?(?:acetate|formate)|propionate|(?:meth)?acrylate)",
    re.IGNORECASE,
)
_LOCANT = re.compile(r"\d[,')\]-].*[A-Za-z]{4}")
_SYSTEMATIC = re.compile(
    r"^(?:[DLNOSomp]|ortho|meta|para)-[a-z]|-[DL]-|ium [a-z]+(?:[ai]te|ide)$"
    r"|yl (?:(?:fluor|chlor|brom|iod)ide|triflate|[a-z]+yl ketone)$"
)
# A structure that a source gives to an antibody, a fusion protein or a pegylated drug is a piece of it, or not its own.
_PROTEIN = re.compile(r"(?:mab|cept)$|^(?:alb|ef)[a-z]+(?:tide|cog|feron|stim)|^peg(?!an)[a-z]{6}", re.IGNORECASE)
# Each of these has several usual states or ratios, and the name does not say which.
_EITHER_STATE = re.compile(
    r"(?:iron|copper|tin|mercury|chromium|gold) (?:oxide|sulfide|chloride|bromide|fluoride|phosphate|hydroxide)"
    r"|(?:sodium|potassium|calcium|ammonium) phosphate"
    r"|(?:iron|tin|mercury|gold) (?:iodide|nitrate|acetate)"
    r"|(?:iron|cobalt|nickel|copper|manganese|molybdenum)[ -](?:boride|phosphide|silicide|nitride|selenide)"
    r"|(?:cobalt|manganese|vanadium|lead|uranium|boron|nitrogen|sulfur|phosphorus) oxide",
    re.IGNORECASE,
)
_FAMILY = re.compile(r"vitamin [BDEK]", re.IGNORECASE)


def listed_identity(name: str, sources: Sources) -> Identity | None:
    if ester := _CLOSED_ESTER.fullmatch(name):
        name = f"{ester[1]} {ester[2]}"
    if not (found := sources.named(name)) or may_gain_structure(name, found):
        return None
    if found.smiles and "(" in name and read_cation(name) and "I" in f"{found.formula}" and "I" not in name[:2]:
        return None  # The index files "Cu(I)" as "CuI".
    if found.smiles and (_has_no_one_structure(name, found) or _is_polymer(name, found.smiles, sources)):
        is_other_clay = _is_clay(name, found) and name_key(name) != name_key(found.name)
        return Identity(found.mesh, found.name) if found.mesh and not is_other_clay else None
    if found.smiles and (kind := _class_called(name, found, sources)):
        return kind
    if found.smiles and (_EITHER_STATE.fullmatch(respelt(name)) or _is_wider(name, found, sources)):
        return Identity(found.mesh, name, evidence="parent") if found.mesh else None
    pieces = f"{found.smiles}".split(".")
    if len(pieces) > 1 and len(set(pieces)) == 1:  # What is left of a hemihydrate's drawing without its water.
        return sources.with_structure(pieces[0], found.name, found)
    # The index does not see letter case in a long name, and its sources file a sum formula under one isomer.
    if formula := sure_formula(name):
        if not (found.formula or found.mesh):
            return found if is_group(formula) else found._replace(formula=hill_formula(formula.atoms, formula.charge))
        listed = read_formula(found.formula or "")
        if formula.is_sum or not listed or listed.atoms != formula.atoms:
            return None
        if "C" in formula.atoms and "H" in formula.atoms and is_group(formula):
            return None
    # A drug made of an oxide, such as ferumoxytol, keeps its own record.
    return found if name.isalpha() and len(name) > 4 and not name.endswith(("ite", "a")) else sources.one_drawing(found)


def may_gain_structure(name: str, found: Identity) -> bool:
    """Whether OPSIN should read a name that the index has without one."""
    return not found.smiles and bool(_LOCANT.search(name) or (found.is_specific and _SYSTEMATIC.search(name)))


def _is_polymer(name: str, smiles: str, sources: Sources) -> bool:
    """Some sources draw a polymer as its monomers. Polydatin and polymyxin B are no polymers."""
    return name[:4].lower() == "poly" and " " not in name and ("." in smiles or bool(sources.named(name[4:])))


def _has_no_one_structure(name: str, found: Identity) -> bool:
    """A protein, a vitamin that is a family, a clay, whose composition varies, or a misreading."""
    # Some sources read "...diaminetriacetic acid" as a diamine and three acetic acids.
    is_misread = name.endswith("acetic acid") and name.count(" ") == 1 and "." in f"{found.smiles}"
    return _is_clay(name, found) or is_misread or bool(_PROTEIN.search(found.name) or _FAMILY.fullmatch(name))


def _is_clay(name: str, found: Identity) -> bool:
    return name.isalpha() and "Al" in f"{found.formula}" and "Si" in f"{found.formula}"


def _class_called(name: str, found: Identity, sources: Sources) -> Identity | None:
    """Where "flavins" are a class, "flavin" is no compound of another name, whatever some source sells as that."""
    if not name.isalpha() or not name[1:].islower() or name.endswith("ate") or name.lower() in found.name.lower():
        return None
    # MeSH's own headings have no such synonyms.
    if any(id.startswith("MESH:D") for id in found.ids) or name_key(name) == name_key(found.name):
        return None
    kind = sources.named(name + "s")
    return kind if kind and kind.mesh and not kind.is_specific and name_key(kind.name) == name_key(name + "s") else None


def _is_wider(name: str, found: Identity, sources: Sources) -> bool:
    """Whether a plural is filed under one compound, an isotope under its element, or an anion under a salt."""
    if name.lower().rstrip("0123456789").removesuffix("-") == found.name.lower() != name.lower():
        return found.name.lower() in ELEMENT_NAMES
    if name.isalpha() and name.islower() and name.endswith("ate") and name not in found.name.lower().split()[:1]:
        return "." in f"{found.smiles}" and name in found.name.lower()
    one = name[1:].islower() and is_plural(name) and sources.named(singular(name))
    return bool(one) and (one == found or name_key(name) != name_key(found.name))
