"""The forms under which names are filed. Stored indexes depend on them: a change needs a new format version."""

import re
import unicodedata
from collections.abc import Mapping

from hanpane.models.plain_text import plain_string

# Longer strings are not names, and are neither filed nor looked up.
LONGEST_NAME = 1000
_LONGEST_CASED_KEY = 6

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau"
_GREEK += " upsilon phi chi psi omega"
# What a key asks beyond the plain form that a model sees.
_SPELT_OUT: dict[int, str | None] = {
    **{first + offset: name for first in (ord("α"), ord("Α")) for offset, name in enumerate(_GREEK.split())},
    ord("ß"): "beta",
    ord("®"): None,
}
# A double prime is two primes, and a mark that opens a quotation is only a gap.
_QUOTATION_MARKS = str.maketrans(dict.fromkeys("”″", "''") | dict.fromkeys("“„‟‚‛", " "))
_SPELLINGS = {
    "sulph": "sulf",
    "oestr": "estr",
    "haem": "hem",
    "ceph": "cef",
    "aluminium": "aluminum",
    "caesium": "cesium",
    "ortho-": "o-",
    "meta-": "m-",
    "para-": "p-",
    "tert-": "t-",
    "+/-": "±",
    "+-": "±",
    '"': "''",
}
_RESPELT = re.compile("|".join(map(re.escape, _SPELLINGS)))
# A minus sign, unlike a hyphen: "(-)-menthol", "sulfate(2-)", "Cl-".
_MINUS = re.compile(r"-(?:(?<=[(\d]-)(?=\))|(?<=[\]\d]-)$|$(?<!.{8}))")
# The gaps that mean something: "1,2-" is not "12-", "m-ethyl" not "methyl", "phenyl acetate" not "phenylacetate".
_TELLING_GAP = re.compile(r"[^\w'+~±*](?:(?<=\d.)[^\w'+~±*]*+(?=\d)|(?<=\bm-)(?=eth)|(?<=yl )(?=[a-z]+ate$))")
_BOND = re.compile(r"[A-Z][a-z]?\W[A-Z][a-z]?")
_GAPS = re.compile(r"[^\w'+~±*]+")


def plain(name: str) -> str:
    """Spell out Greek letters, and drop accents, invisible marks and unusual dashes and spaces."""
    if not name.isascii():
        name = plain_string(name.translate(_QUOTATION_MARKS))
        name = unicodedata.normalize("NFKD", name).translate(_SPELT_OUT)
    return " ".join(name.split())


def name_key(name: str) -> str:
    """What all spellings of a plain name share. Letter case and punctuation go; locants and stereo marks stay."""
    return _squeezed(respelt(name))


def respelt(name: str) -> str:
    """In lower case, with one spelling for "sulphate" and "sulfate", or "para-" and "p-"."""
    return _RESPELT.sub(lambda match: _SPELLINGS[match[0]], name.lower())


def filing_keys(name: str) -> list[str]:
    """The keys of a plain name, the most exact first.

    A short name is also filed with its letter case (dAMP, DAMP), and a very short one only so (CO, Co; ALA, Ala).
    A bond (C=O) is filed just as it stands.
    """
    key = name_key(name)
    if len(key) > _LONGEST_CASED_KEY:
        return [key]
    if _BOND.fullmatch(name):
        return ["=" + name]
    cased = "=" + (key if len(key) > 2 and name[1:].islower() and name.isalpha() else _squeezed(name))
    return [cased, key] if len(key) > 3 else [cased]


def hill_formula(atoms: Mapping[str, float], charge: int = 0) -> str:
    """Carbon, hydrogen and then the rest by alphabet, or all by alphabet without carbon; the charge last: "O4S-2"."""
    first = ("C", "H") if "C" in atoms else ()
    symbols = sorted(atoms, key=lambda symbol: (symbol not in first, symbol))
    sign = {0: "", 1: "+", -1: "-"}.get(charge, f"{charge:+}")
    return "".join(symbol + ("" if atoms[symbol] == 1 else f"{atoms[symbol]:g}") for symbol in symbols) + sign


def composition_key(atoms: Mapping[str, float], charge: int = 0) -> str:
    counts = "".join(f"{symbol}{count:g}" for symbol, count in sorted(atoms.items()))
    return "#" + counts + (f"{charge:+}" if charge else "")


def _squeezed(name: str) -> str:
    if name.isalpha():
        return name
    return _GAPS.sub("", _TELLING_GAP.sub("_", _MINUS.sub("~", name)))
