"""The ways to say what a name means without its context. The first that answers decides."""

import re
from collections.abc import Callable, Sequence

from hanpane.documents import Identity
from hanpane.linking.elements import ELEMENTS, NON_METALS
from hanpane.linking.formulas import read_formula
from hanpane.linking.from_formula import identify_formula, is_group, sure_formula
from hanpane.linking.from_systematic import parse_systematic
from hanpane.linking.keys import name_key, plain
from hanpane.linking.plurals import is_plural, singular
from hanpane.linking.sources import Sources
from hanpane.linking.variants import Relation, variants

# It takes all the names that are still open at once, since OPSIN is in another process.
Resolver = Callable[[Sequence[str], Sources], Sequence[Identity | None]]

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
# Each of these elements has two usual states, and the name does not say which.
_EITHER_STATE = re.compile(
    r"(?:iron|copper|tin|mercury|chromium) (?:oxide|sulfide|chloride|bromide|fluoride)"
    r"|(?:cobalt|manganese|vanadium|lead|uranium|boron|nitrogen|sulfur|phosphorus) oxide",
    re.IGNORECASE,
)
_METAL = "|".join(sorted(ELEMENTS.keys() - NON_METALS - {"In", "Am", "Ac", "Pr", "V", "U", "W", "Y"}))
_METAL_FIRST = re.compile(rf"({_METAL})( ?\([IV]+\))?[ -]([a-z]+(?:ate|ide|ite)(?: [a-z]*hydrate)?)")
_METAL_LAST = re.compile(r"([A-Za-z][a-z]{5,}) (Na|K|Ca|Mg)")
_DEUTERATED = re.compile(r"\[?[dD] ?(\d\d?)[\]-] ?([A-Za-z]{3,})")
_COUNTS = {"": 1, "mono": 1, "di": 2, "tri": 3, "tetra": 4, "penta": 5, "hexa": 6, "hepta": 7, "octa": 8, "nona": 9}
_COUNTS |= {"deca": 10, "dodeca": 12, "1": 1, "2": 2, "3": 3}
_ADDED = {"hydrochloride": "Cl", "hcl": "Cl", "hydrobromide": "Br", "hbr": "Br", "hydrate": "O", "h2o": "O"}
_ADDITION = re.compile(rf"(.{{4,}}?),?[ .·-]+({'|'.join(_COUNTS)}) ?({'|'.join(_ADDED)})(?: salt)?", re.IGNORECASE)


def _one_by_one(resolve: Callable[[str, Sources], Identity | None]) -> Resolver:
    return lambda names, sources: [resolve(plain(name), sources) for name in names]


def _listed(name: str, sources: Sources) -> Identity | None:
    if ester := _CLOSED_ESTER.fullmatch(name):
        name = f"{ester[1]} {ester[2]}"
    if not (found := sources.named(name)) or _may_gain_structure(name, found):
        return None
    if found.smiles and (_PROTEIN.search(found.name) or _is_polymer(name, found.smiles, sources)):
        return Identity(found.mesh, found.name) if found.mesh else None
    if found.smiles and (_EITHER_STATE.fullmatch(name) or _is_plural_of_compound(name, found, sources)):
        return Identity(found.mesh, name, evidence="parent") if found.mesh else None
    # The index does not see letter case in a long name, and its sources file a sum formula under one isomer.
    if (found.formula or found.mesh) and (formula := sure_formula(name)):
        listed = read_formula(found.formula or "")
        if formula.is_sum or not listed or listed.atoms != formula.atoms:
            return None
        if "C" in formula.atoms and "H" in formula.atoms and is_group(formula):
            return None
    return found


def _may_gain_structure(name: str, found: Identity) -> bool:
    """Whether OPSIN should read a name that the index has without one."""
    return not found.smiles and bool(_LOCANT.search(name) or (found.is_specific and _SYSTEMATIC.search(name)))


def _is_polymer(name: str, smiles: str, sources: Sources) -> bool:
    """Some sources draw a polymer as its monomers. Polydatin and polymyxin B are no polymers."""
    return name[:4].lower() == "poly" and " " not in name and ("." in smiles or bool(sources.named(name[4:])))


def _is_plural_of_compound(name: str, found: Identity, sources: Sources) -> bool:
    one = name[1:].islower() and is_plural(name) and sources.named(singular(name))
    return bool(one) and one == found


def _reordered(names: Sequence[str], sources: Sources) -> list[Identity | None]:
    """Names with a symbol for a word, "Cu(II) chloride", or with a label in front, "d6-DMSO"."""
    spelt = [_in_words(plain(name)) for name in names]
    found = {form: _listed(form, sources) for form in spelt if form}
    unlisted = [form for form, identity in found.items() if not identity and "(" in form]
    for form, identity in zip(unlisted, parse_systematic(unlisted, sources), strict=True):
        found[form] = identity and identity._replace(evidence="parsed")
    return [found[form] if form else None for form in spelt]


def _in_words(name: str) -> str | None:
    if match := _METAL_FIRST.fullmatch(name):
        return f"{ELEMENTS[match[1]]}{(match[2] or '').strip()} {match[3]}"
    if match := _METAL_LAST.fullmatch(name):
        return f"{match[1]} {ELEMENTS[match[2]]}"
    return (match := _DEUTERATED.fullmatch(name)) and f"{match[2]}-d{match[1]}"


def _heading(name: str, sources: Sources) -> Identity | None:
    return found if (found := sources.named(name)) and _may_gain_structure(name, found) else None


def _respelt(name: str, sources: Sources) -> Identity | None:
    for variant, relation in variants(name):
        found = None if relation is Relation.PARENT else sources.named(variant)
        # A singular and a plural share a record only if that record is a class.
        if found and (relation is Relation.SAME or not found.is_specific):
            return None if sources.is_ambiguous(name) else found
    return None


def _with_addition(name: str, sources: Sources) -> Identity | None:
    """The hydrochloride or hydrate of a compound that the index has."""
    if not (match := _ADDITION.fullmatch(name)) or (match[3].lower() == "hydrate" and not match[2]):
        return None
    parent, added = _listed(match[1], sources) or _with_addition(match[1], sources), _ADDED[match[3].lower()]
    pieces = parent.smiles.split(".") if parent and parent.smiles else []
    if (
        not parent
        or not pieces
        or added in pieces
        or (added != "O" and (len(pieces) > 1 or "+" in f"{parent.formula}"))
    ):
        return None
    smiles = ".".join(pieces + [added] * _COUNTS[match[2].lower()])
    return sources.with_structure(smiles, name, Identity(parent.mesh, name))


def _parent(name: str, sources: Sources) -> Identity | None:
    for variant, relation in variants(name):
        found = None if relation is Relation.SAME else sources.named(variant)
        # "bisphenols" is not the one compound that some source calls "bisphenol".
        if found and found.mesh and (relation is Relation.PARENT or name_key(variant) == name_key(plain(found.name))):
            return Identity(found.mesh, found.name)
    return None


# Each with the evidence that its answers carry, unless they state their own.
RESOLVERS: list[tuple[str, Resolver]] = [
    ("name", _one_by_one(_listed)),
    ("formula", _one_by_one(identify_formula)),
    ("name", _one_by_one(_respelt)),
    ("name", _reordered),
    ("parsed", parse_systematic),
    ("name", _one_by_one(_heading)),
    ("parsed", _one_by_one(_with_addition)),
    ("parent", _one_by_one(_parent)),
]
