"""Abbreviations that a text defines, and what they say about its mentions.

Short and long forms are paired as in Schwartz and Hearst (2003): the short form's characters must occur in order
in the words before its bracket, the first of them at the start of a word.
"""

import re
from collections.abc import Iterable, Iterator

from hanpane.documents import Definition, Document, Mention
from hanpane.linking.plurals import short_forms
from hanpane.linking.uses import add_uses

_LONGEST_LONG_FORM = 300
_SURE = 0.9
# A bracket that opens with one or two short words: "(STZ)", "(PGE(2))", "(2,4-D; 5 mg)", but not "(Sato, 2004)".
_BRACKETED_SHORT = r"(?:[^\s()\[\];,=<>%]|,(?=\S)|\([\w,+-]{1,7}\)){1,14}+(?: [A-Z0-9]\w{0,3})?"
_BRACKET = re.compile(
    rf"[(\[](?:({_BRACKETED_SHORT})(?=[)\]]|[;,:] (?!(?:19|20)\d\d\b))|(?=[^\W_][^\n=<>%;]{{5}}))",
)
_BRACKETED_LONG = re.compile(r"(?:[^()\[\];=\n]|[(\[][^()\[\]\n]{1,60}[)\]]){6,150}+(?=[)\]])")
# A long form is one term: it spans no clauses and no other definition, and does not start with a function word.
_NOT_A_TERM = re.compile(
    r"[.;:!?,]\s(?!\d)|\n\n|\([a-z][\w-]*\) |^(?:an|and|are|as|at|by|for|from|is|of|on|or|the|to|was|were|with) "
)
_LABEL = re.compile(
    r"[IVX]+|[ivx]+|[a-z]{1,2}|\d+[a-z]?|[\d.]+ ?m[lLg]|e\.g\.|i\.[a-z.]+"
    r"|(?i:Fig|Tab|Eq|Ref|Step|Ex|Prep|Scheme|Method|Entry|Stage|Formula)[a-z]*\.? ?(?:[A-Z]?\d.*|(?<= )[A-Z]+)"
    r"|.*/(?:k?g|[dm]?[lL]).*"
    r"|[pr]?INN|USAN|USP"  # these say whose name a drug's is
)
_CHEMICAL_ENDING = re.compile(
    r"(?:[aeio]ne|ole?|[ai]te|ide|ose|yl|ium|acid|ether|ester|radical|\b(?:an|cat)?ion|atom|salt|group)s?\)?$"
)
# Element symbols, ions and isotopes, which a bracket gives as a remark more often than as a definition.
_SYMBOL = re.compile(r"[A-Z][a-z]$|.*[+−]\)?$|\(\d+\)[A-Z]")
_LETTERS = re.compile(r"[a-z]")
_LETTERS_AND_DIGITS = re.compile(r"[a-z0-9]")


def find_definitions(text: str) -> list[Definition]:
    """Find each "long form (short form)" and "short form (long form)", in the order of the text."""
    definitions = []
    for bracket in _BRACKET.finditer(text):
        definition = _defined_before(text, bracket) if bracket[1] else None
        if definition := definition or _defined_inside(text, bracket.start()):
            definitions.append(definition)
    return definitions


def _defined_before(text: str, bracket: re.Match[str]) -> Definition | None:
    short, end = bracket[1], bracket.start()
    if _LABEL.fullmatch(short):
        return None
    if text[end - 1 : end].isspace():
        end -= 1
    elif not (short.isupper() and len(short) > 2) or text[bracket.end() + 1 : bracket.end() + 2].isalnum():
        return None  # Part of a name, as in "poly(A)".
    start = _long_form_start(short, text, max(0, end - _LONGEST_LONG_FORM), end)
    return None if start is None else Definition(short, text[start:end], bracket.start(1), start)


def _defined_inside(text: str, opening: int) -> Definition | None:
    before = text[max(0, opening - 12) : opening]
    if not before.endswith(" "):
        return None
    short = before[:-1].rpartition(" ")[2]
    if short[1:].islower() or short.islower() or not 1 < len(short) < 11 or not short[0].isalnum():
        return None
    if not short[-1].isalnum() or _LABEL.fullmatch(short) or not (long := _BRACKETED_LONG.match(text, opening + 1)):
        return None
    if _long_form_start(short, text, long.start(), long.end()) != long.start():
        return None
    return Definition(short, long[0], opening - 1 - len(short), long.start())


def _long_form_start(short: str, text: str, earliest: int, end: int) -> int | None:
    """Where the long form that ends at `end` starts, if the words there spell the short form."""
    lowered = short.lower()
    letters = _LETTERS.findall(lowered)
    window = text[earliest:end].replace("İ", "I").lower()  # The only letter whose lower case is longer.
    if not letters or not (window[-1:].isalnum() or window.endswith((")", "]", "+"))):
        return None
    most_words = min(len(short) + 5, 2 * len(short))
    for start in _candidate_starts(lowered, letters, window, window.rsplit(None, most_words)[-most_words:]):
        # A name keeps its locants and brackets: "2,4-dinitrophenol", not "dinitrophenol".
        while start and not window[start - 1].isspace():
            start -= 1
        long = window[start:]
        unclosed = long.count("(") + long.count("[") - long.count(")") - long.count("]")
        if unclosed == 1 and long[0] in "([":
            start, long, unclosed = start + 1, long[1:], 0
        if len(long) > len(short) + 1 and not (unclosed or _NOT_A_TERM.search(long) or lowered in long.split()):
            return earliest + start
    return None


def _candidate_starts(short: str, letters: list[str], window: str, words: list[str]) -> Iterator[int]:
    """Try the words' initials, then the short form's characters in order, then one long word in any order."""
    if len(letters) == len(short) and [word[0] for word in words[-len(short) :]] == letters:
        yield _start_of(words[-len(short) :], window)
    if len(short) == 1:
        return
    reach = _start_of(words, window)
    spellings = [letters] if len(letters) == len(short) else [_LETTERS_AND_DIGITS.findall(short)]
    if len(letters) < len(short) and (len(letters) > 1 or not short[0].isdigit()):
        spellings.append(letters)
    for characters in spellings:
        if (start := _spell(characters, window, reach)) is not None:
            yield start
    last = words[-1]
    if 4 < 2 * len(short) < len(last) and last[0] == short[0] and all(letter in last for letter in letters):
        yield len(window) - len(last)


def _start_of(words: list[str], window: str) -> int:
    """Where the window's last words start, whatever white space parts them."""
    position = len(window)
    for word in reversed(words):
        position = window.rfind(word, 0, position)
    return position


def _spell(characters: list[str], window: str, reach: int) -> int | None:
    position = len(window)
    for character in characters[:0:-1]:
        if (position := window.rfind(character, reach, position)) < 0:
            return None
    while (position := window.rfind(characters[0], reach, position)) >= 0:
        if not position or not window[position - 1].isalpha():
            return position
    return None


def apply_definitions(
    document: Document,
    definitions: Iterable[Definition],
    type: str | None = "ABBREVIATION",
    *,
    two_letters: bool = False,
) -> None:
    """Tag every use of a chemical's short form, as `type`, and untag short forms that stand for something else.

    With no `type`, a short form takes that of its long form.
    A short form of two characters is spread only where the tagger is sure of it, unless `two_letters` is set:
    CHEMDNER's guidelines leave such forms untagged, where BC5CDR's tag them.
    """
    if not document.mentions:
        return
    ending_at = {mention.end: mention for mention in document.mentions}
    chemicals: dict[str, Mention] = {}
    others: set[str] = set()
    undecided: set[str] = set()
    for definition in definitions:
        long, short = ending_at.get(definition.long_end), ending_at.get(definition.short_end)
        forms = short_forms(definition.short)
        tagged = short is not None and short.start == definition.short_start
        sure = short is not None and tagged and (short.score or 0) > _SURE
        if long and long.start <= definition.long_start and len(definition.short) > (1 if two_letters or sure else 2):
            chemicals.update(dict.fromkeys(forms, long))
        # A tagged last word leaves it open, as in "dietary cholesterol", and so does a name that the tagger missed.
        elif long or (sure and _CHEMICAL_ENDING.search(definition.long)) or (tagged and _SYMBOL.match(forms[0])):
            undecided.update(forms)
        else:
            others.update(forms)
    if others := others - undecided - chemicals.keys():
        document.mentions[:] = [mention for mention in document.mentions if mention.text not in others]
    if chemicals:
        add_uses(document, chemicals, type)
