"""What a document says about its own names: definitions, glosses in brackets, and support for a doubtful reading."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from hanpane.documents import Document, Identity, Mention
from hanpane.linking.elements import ELEMENTS, read_cation
from hanpane.linking.fragments import is_fragment
from hanpane.linking.from_formula import sure_formula
from hanpane.linking.keys import LONGEST_NAME, hill_formula, plain
from hanpane.linking.plurals import short_forms
from hanpane.linking.roles import Role, role_of
from hanpane.linking.settings import Setting, is_at_the_bench
from hanpane.linking.store import Doubt

Identities = dict[str, Identity | None]
Lookup = Callable[[Iterable[str]], Identities]
Readings = Callable[[str], dict[Doubt, Identity]]

_DRUG_CODE = re.compile(r"[A-Z][A-Za-z]{0,3}[ -]?\d{3}[\d,-]*[A-Za-z]?")
_OPEN_FORMULA = re.compile(r"[A-Z][a-z]?[xy]?O[xy]|[A-Z]R[2-4]|.+-d\(?\d+\)?")
_SYSTEMATIC = re.compile(r"\d[,-].{12}")
_COINED = re.compile(r"[\w,-]{2,8}")
AMOUNT = re.compile(r" ?\([^()]{0,30}\d ?(?:[mµμu]?mol\b(?![/ ][lL])|eq)")
_RACEMIC_BEFORE = re.compile(r"(?:\b[Rr]ac(?:emic(?: mixture of)?|emate of|\.)?|\((?:±|\+/?[-−])\)-?)\s\Z")
_RACEMIC_AFTER = re.compile(r",? \(?(?:racemate|racemic(?: mixture)?)(?:[),.;]| \()")
_STRENGTH = re.compile(r"[\d.]+ ?[mµμ]?[MN]")
_WHOSE_NAME = ("INN", "rINN", "pINN", "USAN", "USP", "BAN", "JAN")
_LONGEST_DOUBTFUL = 24


def identify_mentions(
    document: Document, definitions: Iterable[tuple[str, str]], lookup: Lookup, readings: Readings
) -> None:
    given = {m.text: identity_of(m) for m in document.mentions if m.evidence == "dictionary"}
    found = lookup(mention.text for mention in document.mentions if mention.text not in given) | given
    glosses = dict(_glosses(document))
    definitions = list(definitions)
    uses = Counter(mention.text for mention in document.mentions)
    # A code in a bracket that is never used again is a catalogue number.
    codes = {
        name
        for name in (*glosses, *(short for short, _ in definitions))
        if uses[name] == 1 and not found[name] and _DRUG_CODE.fullmatch(name)
    }
    defined = _defined((pair for pair in definitions if pair[0] not in codes), glosses, found, lookup)
    found |= defined
    found |= _aliases(glosses, found, defined.keys() | codes)
    setting = Setting(document, lambda name: lookup([name])[name])
    found |= _supported(found, defined, readings, setting)
    for mention in document.mentions:
        if mention.evidence != "dictionary":
            identity = found[mention.text]
            if identity and "@" in f"{identity.smiles}" and _is_called_racemic(document.text, mention):
                identity = setting.lookup(f"racemic {mention.text}") or _heading_of(identity)
            role = role_of(mention, identity, setting) if identity else Role.NONE
            if identity and role is Role.PART:
                identity = _heading_of(identity)
            mention.identify(None if role is Role.NONE else identity)


def _is_called_racemic(text: str, mention: Mention) -> bool:
    before = _RACEMIC_BEFORE.search(text, max(0, mention.start - 24), mention.start)
    return bool(before or _RACEMIC_AFTER.match(text, mention.end))


def _heading_of(identity: Identity) -> Identity | None:
    return Identity(identity.mesh, identity.name, evidence="parent") if identity.mesh else None


def identity_of(mention: Mention) -> Identity | None:
    if not mention.evidence:
        return None
    return Identity(tuple(mention.ids or ()), *(getattr(mention, field) for field in Identity._fields[1:]))


def by_definition(identity: Identity | None) -> Identity | None:
    return identity._replace(evidence="definition") if identity and identity.evidence != "parent" else identity


def sole(meanings: Sequence[Identity | None]) -> Identity | None:
    """A short form or label that is defined as two different compounds is neither."""
    return meanings[0] if len({meaning and _key(meaning) for meaning in meanings}) == 1 else None


def _key(identity: Identity) -> object:
    return identity.mesh[:1] if identity.mesh and not identity.inchikey else identity.inchikey or identity[:-1]


def _glosses(document: Document) -> Iterator[tuple[str, str]]:
    """Give (inner, outer) for each "outer (inner)" where both are mentions."""
    text = document.text
    for outer, inner in pairwise(document.mentions):
        between = text[outer.end : inner.start] if inner.start - outer.end <= 2 else ""
        if between in (" (", " [") and text[inner.end : inner.end + 1] in (")", "]", ";"):
            yield inner.text, "" if is_fragment(text, outer.start, outer.end) else outer.text


def _defined(
    definitions: Iterable[tuple[str, str]], glosses: dict[str, str], found: Identities, lookup: Lookup
) -> Identities:
    """A definition overrides a short form's usual meaning, even where the long form is unknown."""
    pairs = []
    for short, long in dict.fromkeys(definitions):
        if forms := [form for form in short_forms(short) if form in found]:
            # Letters alone can stop short of the whole name: "all-trans retinoic acid (RA)".
            tagged = glosses.get(short, long)
            pairs.append((short, forms, tagged if tagged.endswith(long) or not tagged else long))
    known = lookup(long for _, _, long in pairs if long not in found) | found if pairs else {}
    meanings: defaultdict[str, list[Identity | None]] = defaultdict(list)
    for short, forms, long in pairs:
        meant = by_definition(sole(meanings[long]) if long in meanings else known[long])
        if meant and meant.formula and not meant.smiles and short in ELEMENTS:
            continue
        if _is_other_formula(short, meant) or _is_miswritten(known.get(long), found.get(short)):
            meant = found.get(short)
        if not meant and ((short in ELEMENTS and short not in glosses) or read_cation(short)):
            meant = found.get(short)
        elif not meant and (usual := found.get(short)) and _is_misspelling(long, usual.name):
            meant = usual
        for form in forms:
            # "DBMs" are relatives of the one compound that DBM is.
            meaning = _heading_of(meant) if meant and meant.smiles and form == short + "s" else meant
            meanings[form] += [meaning] if meaning else []
    return {short: sole(meant) for short, meant in meanings.items()}


def _is_miswritten(long: Identity | None, usual: Identity | None) -> bool:
    """An unlisted isomer of what a short form always means has lost a prime or a locant."""
    return bool(long and usual and usual.smiles and not long.ids and long.formula == usual.formula)


def _is_other_formula(short: str, meant: Identity | None) -> bool:
    """In "hydroperoxide (HO2-)" and "iron oxide (FexOy)", the bracket says more than the name does."""
    if not meant or not meant.formula or "[2H]" in f"{meant.smiles}" or (short.isalpha() and short.isupper()):
        return False
    if plain(short).endswith(("+", "-")) and meant.formula[-1] not in "+-" and meant.formula[-2:-1] not in ("+", "-"):
        return True
    formula = sure_formula(plain(short))
    if formula and (formula.has_metal or formula.charge):
        return hill_formula(formula.atoms, formula.charge) != meant.formula
    return bool(_OPEN_FORMULA.fullmatch(short))


def _is_misspelling(name: str, of: str) -> bool:
    if not (name.isalpha() and of.isalpha() and 8 < len(name) <= LONGEST_NAME):
        return False
    return SequenceMatcher(None, name.lower(), of.lower()).ratio() > 0.88


def _aliases(glosses: dict[str, str], found: Identities, decided: set[str]) -> Identities:
    aliases: Identities = {}
    for inner, outer in glosses.items():
        for name, other in ((inner, outer), (outer, inner)) if outer else ():
            if not found[name] and name not in decided and _is_alias(name, other, found[other]):
                aliases[name] = by_definition(found[other])
    return aliases


def _is_alias(name: str, other: str, identity: Identity | None) -> bool:
    """Whether a name that shares a bracket with a known one is its code, or made of its letters: "ifosfamide (IFX)"."""
    # Beside a class, a bracket more often gives an example than another name.
    if not identity or not (identity.is_specific or name.endswith("s")):
        return False
    if name in _WHOSE_NAME or _STRENGTH.fullmatch(name):
        return False
    if _DRUG_CODE.fullmatch(name) or _DRUG_CODE.fullmatch(other):
        return True
    if identity.evidence == "formula" or sure_formula(plain(other)):
        return False
    if not _COINED.fullmatch(name) or sum(character.isupper() or character.isdigit() for character in name) < 2:
        return False
    letters = {letter for letter in name.lower() if letter.isalpha()}
    # After a systematic name, a bracket holds its label. An X often stands for a name's ending.
    absent = letters - {*other.lower(), "x"}
    return bool(letters) and len(absent) <= (len(letters) // 2 if _SYSTEMATIC.search(other) else 0)


def _supported(found: Identities, defined: Identities, readings: Readings, setting: Setting) -> Identities:
    """Read DMAP as the reagent in a synthesis, and DON as the toxin where the text names that too."""
    doubtful = {
        name: meanings
        for name, identity in found.items()
        if not identity and name not in defined and len(name) <= _LONGEST_DOUBTFUL and (meanings := readings(name))
    }
    if not doubtful:
        return {}
    named = {identity.inchikey or identity.ids[:1] for identity in found.values() if identity}
    supported: Identities = {}
    for mention in setting.document.mentions:
        for doubt, meant in doubtful.get(mention.text, {}).items() if mention.text not in supported else ():
            if (meant.inchikey or meant.ids[:1]) in named or _has_sign(doubt, mention, setting):
                supported[mention.text] = meant._replace(evidence="name")
                break
    return supported


def _has_sign(doubt: Doubt, mention: Mention, setting: Setting) -> bool:
    if doubt is Doubt.REAGENT:
        return bool(AMOUNT.match(setting.text, mention.end)) or is_at_the_bench(setting.text, mention.start)
    return doubt is Doubt.WORD and any(sign in setting.text[mention.end - 1 : mention.end + 1] for sign in "®™")
