"""The forms under which names are filed. Stored indexes depend on them: a change needs a new format version."""

import re
import unicodedata

# Longer strings are not names, and are neither filed nor looked up.
LONGEST_NAME = 1000
_LONGEST_CASED_KEY = 6

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau"
_GREEK += " upsilon phi chi psi omega"
_PLAIN: dict[int, str | None] = {
    **{first + offset: name for first in (ord("α"), ord("Α")) for offset, name in enumerate(_GREEK.split())},
    **dict.fromkeys(map(ord, "‐‑‒–—―−⁃"), "-"),
    **dict.fromkeys(map(ord, "′’‘ʹʼ`"), "'"),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060\ufeff®"), None),
    **dict.fromkeys(range(0x300, 0x370), None),
    ord("ß"): "beta",
    ord("∆"): "delta",
    ord("”"): "''",
}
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
        name = unicodedata.normalize("NFKD", name.replace("™", "").replace("´", "'")).translate(_PLAIN)
    return " ".join(name.split())


def name_key(name: str) -> str:
    """What all spellings of a plain name share. Letter case and punctuation go; locants and stereo marks stay."""
    return _squeezed(_RESPELT.sub(lambda match: _SPELLINGS[match[0]], name.lower()))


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


def _squeezed(name: str) -> str:
    if name.isalpha():
        return name
    return _GAPS.sub("", _TELLING_GAP.sub("_", _MINUS.sub("~", name)))
