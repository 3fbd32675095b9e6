"""The ways to say what a name means without its context. The first that answers decides."""

import re
from collections.abc import Callable, Sequence

from hanpane.documents import Identity
from hanpane.linking.elements import ELEMENTS, NON_METALS
from hanpane.linking.from_formula import identify_formula
from hanpane.linking.from_index import listed_identity, may_gain_structure
from hanpane.linking.from_systematic import parse_systematic
from hanpane.linking.keys import name_key, plain
from hanpane.linking.sources import Sources
from hanpane.linking.variants import Relation, variants

# It takes all the names that are still open at once, since OPSIN is in another process.
Resolver = Callable[[Sequence[str], Sources], Sequence[Identity | None]]

_RACEMIC = re.compile(r"[Rr]acemic\s+(?![Rr]acemic)(.+)", re.DOTALL)
_METAL = "|".join(sorted(ELEMENTS.keys() - NON_METALS - {"In", "Am", "Ac", "Pr", "V", "U", "W", "Y"}))
_METAL_FIRST = re.compile(rf"({_METAL})( ?\([IV]+\))?[ -]([a-z]+(?:ate|ide|ite)(?: [a-z]*hydrate)?)")
_METAL_LAST = re.compile(r"([A-Za-z][a-z]{5,}) (Na|K|Ca|Mg)")
_DEUTERATED = re.compile(r"\[?[dD] ?(\d\d?)[\]-] ?([A-Za-z]{3,})")
_COUNTS = {"": 1, "mono": 1, "di": 2, "tri": 3, "tetra": 4, "penta": 5, "hexa": 6, "hepta": 7, "octa": 8, "nona": 9}
_COUNTS |= {"deca": 10, "dodeca": 12, "1": 1, "2": 2, "3": 3}
_ADDED = {"hydrochloride": "Cl", "hcl": "Cl", "hydrobromide": "Br", "hbr": "Br", "hydrate": "O", "h2o": "O"}
_ADDITION = re.compile(rf"(.{{4,}}?),?[ .·-]+({'|'.join(_COUNTS)}) ?({'|'.join(_ADDED)})(?: salt)?", re.IGNORECASE)


def _one_by_one(identify: Callable[[str, Sources], Identity | None]) -> Resolver:
    return lambda names, sources: [identify(plain(name), sources) for name in names]


def _racemate(names: Sequence[str], sources: Sources) -> list[Identity | None]:
    """A name after "racemic" loses the marks of its stereocentres."""
    rests = [match[1] if (match := _RACEMIC.fullmatch(name)) else None for name in names]
    found = resolve([rest for rest in rests if rest], sources)
    return [_as_racemate(found[rest], name, sources) if rest else None for name, rest in zip(names, rests, strict=True)]


def _as_racemate(one: Identity | None, name: str, sources: Sources) -> Identity | None:
    if not one or not one.smiles or "@" not in one.smiles:
        return one
    from hanpane.linking.molecules import as_racemate

    return sources.with_structure(as_racemate(one.smiles), name)


def _reordered(names: Sequence[str], sources: Sources) -> list[Identity | None]:
    """Names with a symbol for a word, "Cu(II) chloride", or with a label in front, "d6-DMSO"."""
    spelt = [_in_words(plain(name)) for name in names]
    found = {form: listed_identity(form, sources) for form in spelt if form}
    unlisted = [form for form, identity in found.items() if not identity and "(" in form]
    for form, identity in zip(unlisted, parse_systematic(unlisted, sources), strict=True):
        found[form] = identity and identity._replace(evidence="parsed")
    return [found[form] if form else None for form in spelt]


def _in_words(name: str) -> str | None:
    # "Rh(III)-hydride" names a bond in some complex.
    if (match := _METAL_FIRST.fullmatch(name)) and "-hydr" not in name.replace("-hydroxide", ""):
        return f"{ELEMENTS[match[1]]}{(match[2] or '').strip()} {match[3]}"
    if match := _METAL_LAST.fullmatch(name):
        return f"{match[1]} {ELEMENTS[match[2]]}"
    return (match := _DEUTERATED.fullmatch(name)) and f"{match[2]}-d{match[1]}"


def _heading(name: str, sources: Sources) -> Identity | None:
    return found if (found := sources.named(name)) and may_gain_structure(name, found) else None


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
    parent, added = listed_identity(match[1], sources) or _with_addition(match[1], sources), _ADDED[match[3].lower()]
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
    ("name", _one_by_one(listed_identity)),
    ("parsed", _racemate),
    ("formula", _one_by_one(identify_formula)),
    ("name", _one_by_one(_respelt)),
    ("name", _reordered),
    ("parsed", parse_systematic),
    ("name", _one_by_one(_heading)),
    ("parsed", _one_by_one(_with_addition)),
    ("parent", _one_by_one(_parent)),
]


def resolve(names: Sequence[str], sources: Sources) -> dict[str, Identity | None]:
    found: dict[str, Identity | None] = dict.fromkeys(names)
    for evidence, resolver in RESOLVERS:
        if not names:
            break
        for name, identity in zip(names, resolver(names, sources), strict=True):
            found[name] = identity and identity._replace(evidence=identity.evidence or evidence)
        names = [name for name in names if not found[name]]
    return found
