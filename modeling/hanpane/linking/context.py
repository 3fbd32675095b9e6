"""What a document says about its own names: definitions, glosses in brackets, and undefined short forms."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from hanpane.documents import Document, Identity
from hanpane.linking.formulas import ELEMENTS, read_cation
from hanpane.linking.keys import LONGEST_NAME
from hanpane.linking.plurals import short_forms

Lookup = Callable[[str], Identity | None]
Identities = dict[str, Identity | None]

_DRUG_CODE = re.compile(r"[A-Z][A-Za-z]{0,3}[ -]?\d{3}[\d,-]*[A-Za-z]?")
_COINED = re.compile(r"[\w,-]{2,8}")
_SHORT_FORM = re.compile(r"[A-Z]{2,5}s?|[A-Z][a-z]{2}")
# Among more compounds than an abstract has, a few letters spell one of them by chance.
_MOST_CANDIDATES = 20


def identify_names(document: Document, definitions: Iterable[tuple[str, str]], lookup: Lookup) -> Identities:
    """Give the identity, or None, of each mention's text."""
    found = {name: lookup(name) for name in dict.fromkeys(mention.text for mention in document.mentions)}
    glosses = dict(_glosses(document))
    meanings: defaultdict[str, list[Identity]] = defaultdict(list)
    for short, long in dict.fromkeys(definitions):
        if forms := [form for form in short_forms(short) if form in found]:
            # Letters alone can stop short of the whole name: "all-trans retinoic acid (RA)".
            long = tagged if (tagged := glosses.get(short, "")).endswith(long) else long
            meant = _sole(meanings.get(long, ())) or lookup(long) or _despite_long_form(short, long, glosses, found)
            for form in forms:
                meanings[form] += [meant] if meant else []
    defined = {short: _sole(meant) for short, meant in meanings.items()}
    found |= defined
    for inner, outer in glosses.items():
        for name, other in ((inner, outer), (outer, inner)):
            if not found[name] and name not in defined and _is_alias(name, other, found[other]):
                found[name] = found[other]
    for name, identity in found.items():
        if not identity and name not in defined and name not in glosses and _SHORT_FORM.fullmatch(name):
            found[name] = _spelt_by(name, found)
    return found


def _glosses(document: Document) -> Iterator[tuple[str, str]]:
    """Give (inner, outer) for each "outer (inner)" where both are mentions."""
    text = document.text
    for outer, inner in pairwise(document.mentions):
        between = text[outer.end : inner.start] if inner.start - outer.end <= 2 else ""
        if between in (" (", " [") and text[inner.end : inner.end + 1] in (")", "]", ";"):
            yield inner.text, outer.text


def _sole(meanings: Sequence[Identity]) -> Identity | None:
    """A short form that is defined as two different compounds is neither."""
    return meanings[0] if len({meaning.ids[:1] for meaning in meanings[:_MOST_CANDIDATES]}) == 1 else None


def _despite_long_form(short: str, long: str, glosses: dict[str, str], found: Identities) -> Identity | None:
    """The identity of a short form whose long form is unknown. Its usual meaning is not to be assumed."""
    usual = found.get(short)
    if (short in ELEMENTS and short not in glosses) or read_cation(short):
        return usual
    candidate = usual or _spelt_by(short, found)
    return candidate if candidate and _is_misspelling(long, candidate.name) else None


def _is_misspelling(name: str, of: str) -> bool:
    if not (name.isalpha() and of.isalpha() and 8 < len(name) <= LONGEST_NAME):
        return False
    return SequenceMatcher(None, name.lower(), of.lower()).ratio() > 0.88


def _is_alias(name: str, other: str, identity: Identity | None) -> bool:
    """Whether a name that shares a bracket with a known one is its code, or made of its letters: "ifosfamide (IFX)"."""
    # Beside a class, a bracket more often gives an example than another name.
    if not identity or not (identity.is_specific or name.endswith("s")):
        return False
    if _DRUG_CODE.fullmatch(name) or _DRUG_CODE.fullmatch(other):
        return True
    if not _COINED.fullmatch(name) or sum(character.isupper() or character.isdigit() for character in name) < 2:
        return False
    letters = [letter for letter in name.lower() if letter.isalpha()]
    return 2 * sum(letter in other.lower() for letter in letters) >= len(letters) > 0


def _spelt_by(short: str, found: Identities) -> Identity | None:
    """The one compound in the document whose name has the short form as its first three letters or its initials."""
    if len(found) > _MOST_CANDIDATES:
        return None
    wanted = short.removesuffix("s").lower()
    matches = {
        identity
        for name, identity in found.items()
        if identity and len(name) > 2 * len(short) and (identity.is_specific or short.endswith("s"))
        for words in [name.lower().split()]
        if (len(wanted) > 2 and words[0].startswith(wanted)) or "".join(word[0] for word in words) == wanted
    }
    return matches.pop() if len(matches) == 1 else None
