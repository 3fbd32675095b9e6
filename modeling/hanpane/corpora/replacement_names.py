"""Which of a compound's synonyms could stand in a sentence, and mean that compound there."""

import re
import zlib
from pathlib import Path

from hanpane.indexing.sources import Compound
from hanpane.models.plain_text import plain_string

_MAX_CHARACTERS = 60
_JUNK = re.compile(
    r"""[;:{}<>%=?!*\#&/~^$"\\] | ,\s | [-,]$ | ^[-,] | \.(?!\d) | \s[-)] | -\s    # index forms, mixtures, broken text
    | \s[(\[][^()\[\]]*[)\]]$ | \d{3} | ^an?\s                                   # "(8CI)", "[USAN]", trade numbers
    | (?:in|ol|on|id|at|en|an|il|am|ic|yl)um\b(?<!platinum)(?<!denum)(?<!thanum) # Latin
    | (?:ina|ino|olo|ona|ato|ido|eno|ano|ico|ilo|ique|saeure)(?:\s|$)            # other languages
    | (?:oxid|chlor|brom|fluor|iod|az)an(?:i[du]|yl)                             # made by naming software""",
    re.VERBOSE,
)
_CHEMICAL_WORD = re.compile(
    r"""[a-z]{2}(?:ol|ole|ine|ide|ate|ite|ane|ene|yne|one|ose|ium|yl|[^aeo]in|oxime|hyde|ile|[pf]h?en|ogen)\b
    | [a-z]{3}(?:[ae]nal|ycin|ein|epam|pril|amil|racil|ovir|navir|tinib|sartan|taxel|fos|thion|uran)\b
    | (?:ic\ acid|urea)\b
    | \b(?:vitamin|ammonia|argon|arsenic|boron|cobalt|copper|gold|heme|iron|manganese|mercury|molybdenum|nickel
        |phosphorus|platinum|silica|silicon|silver|sulfur|tungsten|zinc)\b""",
    re.VERBOSE,
)
_LETTERS = re.compile("[a-z]{2,}")
# English words that end as chemical names do, and words that mark a product or a description.
_ORDINARY_WORDS = frozenset(Path(__file__).with_name("ordinary_words.tsv").read_text(encoding="ascii").split())
_TITLE_WORD = re.compile(r"\b[A-Z][a-z]{3,}\b")


def name_key(name: str) -> str:
    return " ".join(plain_string(name).lower().split())


def usable_names(compound: Compound) -> list[str]:
    """The names that look chemical, best first. That leaves out ordinary words, abbreviations and most brands.

    The sources' readers have already left out registry codes.
    """
    names: dict[str, str] = {}
    for name in compound.names:
        key = name_key(name)
        if (
            len(key) <= _MAX_CHARACTERS
            and _CHEMICAL_WORD.search(key)
            and _ORDINARY_WORDS.isdisjoint(_LETTERS.findall(key))
            and not _JUNK.search(key)
            and key.count("(") == key.count(")")
            and key.count("[") == key.count("]")
        ):
            names.setdefault(key, key if name.isupper() else _TITLE_WORD.sub(lambda word: word[0].lower(), name))
    return list(names.values())


def is_held_out(compound: Compound, share: float) -> bool:
    """Whether a compound is among the `share` kept for testing. It depends on the id alone, not on any seed."""
    return zlib.crc32(compound.id.encode()) < share * 2**32
