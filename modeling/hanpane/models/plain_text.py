"""The plain form of a text, which is what a model sees, with the way back to the original offsets."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

_LOOK_ALIKES = {
    **dict.fromkeys("\u2212\u2043\u02d7\u207b\u208b", "-"),
    **dict.fromkeys("‘’‚‛′ʹʼ´`", "'"),
    **dict.fromkeys("“”„‟″", '"'),
    **dict.fromkeys("∙⋅•", "·"),
    **dict.fromkeys("\x85\u2028\f\v", "\n"),
    "\u2029": "\t",
    "™": "®",
    "℠": "®",
    "∆": "Δ",
    "ɑ": "α",
}
_UNUSUAL = re.compile(r"[^\t\n\r -_a-~]")
_LINE_END_HYPHEN = re.compile(r"[-\u2010\u2011\xad](?<=\S.)[ ]{0,8}(?:\r\n?|\n)[ ]{0,40}(?=[a-z0-9(\[\ufb00-\ufb04])")
_LAST_LETTERS = re.compile(r"[A-Z]?[a-z]+\Z")
_FIRST_LETTERS = re.compile(r"[a-z]+")
_LONGEST_HALF = 40


class PlainText(NamedTuple):
    """`origins[i]` is the original (start, end) of `text[i]`; it is None where no offset moved."""

    text: str
    origins: np.ndarray | None


@lru_cache(maxsize=65536)
def plain_character(character: str) -> str:
    """Give one character, none (invisible marks, accents), or letters of one case (ligatures, Roman numerals)."""
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    category = unicodedata.category(character)
    if category in ("Cf", "Mn", "Me"):
        return ""
    if category == "Pd":
        return "-"
    plain = "".join(c for c in unicodedata.normalize("NFKD", character) if unicodedata.category(c) != "Mn")
    if category.startswith("S") and plain in ("=", "<", ">", " "):
        return character
    # Any other expansion could put a word boundary inside one original character.
    one_word = plain.isascii() and plain.isalpha() and (plain.islower() or plain.isupper())
    return plain if len(plain) == 1 or one_word else character


def plain_string(text: str) -> str:
    return _UNUSUAL.sub(lambda match: plain_character(match[0]), text)


def plain_text(text: str, is_known_word: Callable[[str], bool]) -> PlainText:
    """Replace typographic variants, and mend words that a hyphen at a line's end has broken."""
    line_breaks = [_line_break_to_drop(text, match, is_known_word) for match in _LINE_END_HYPHEN.finditer(text)]
    replacements = {character: plain_character(character) for character in set(_UNUSUAL.findall(text))}
    if not line_breaks and all(len(plain) == 1 for plain in replacements.values()):
        return PlainText(plain_string(text) if replacements else text, None)

    widths = np.ones(len(text), np.int64)
    is_accent = np.zeros(len(text) + 1, bool)
    for match in _UNUSUAL.finditer(text):
        widths[match.start()] = len(replacements[match[0]])
        is_accent[match.start()] = unicodedata.category(match[0]) in ("Mn", "Me")
    kept, position = [], 0
    for start, end in line_breaks:
        widths[start:end] = 0
        kept.append(text[position:start])
        position = end
    kept.append(text[position:])

    starts = np.repeat(np.arange(len(text)), widths)
    bases = np.flatnonzero(~is_accent)
    ends = bases[np.searchsorted(bases, starts, side="right")]
    return PlainText(plain_string("".join(kept)), np.stack([starts, ends], axis=1))


def _line_break_to_drop(text: str, match: re.Match[str], is_known_word: Callable[[str], bool]) -> tuple[int, int]:
    """The hyphen goes with the line break in "cipro-floxacin", and stays in "dopamine-induced"."""
    start, end = match.span()
    before = _LAST_LETTERS.search(plain_string(text[max(start - _LONGEST_HALF, 0) : start]))
    after = _FIRST_LETTERS.match(plain_string(text[end : end + _LONGEST_HALF]))
    is_one_word = text[start] == "\xad" or (
        before is not None
        and after is not None
        and len(before[0]) > 1
        and (is_known_word(before[0] + after[0]) or not is_known_word(after[0]))
    )
    return (start if is_one_word else start + 1), end
