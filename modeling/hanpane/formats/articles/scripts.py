"""What raised text becomes in plain text. Only what belongs to a name or formula may touch it.

Readers wrap raised text in control characters, which no XML can hold. `settle` then decides from the neighbours.
"""

import re

RAISED, POWER, CITED, END = "\x03\x04\x05\x06"
# Follows a subscript, whose digits are no number that could take an exponent.
AFTER_SUBSCRIPT = "\x07"
CONTROL = re.compile("[\x00-\x08]")

_MARKS = re.compile(f"[{RAISED}{POWER}{CITED}{END}{AFTER_SUBSCRIPT}]")
_SCRIPT = re.compile(f"([{RAISED}{POWER}{CITED}])([^{END}]*){END}")
_NEXT_CITATION = re.compile(f"{END}(?:([,;–−-]? ?)|{RAISED}([,;–−-]? ?){END}){CITED}")
# Publishers raise a citation's brackets apart from its numbers.
_RAISED_BRACKETS = re.compile(
    rf"{RAISED}[\[(]{END}((?:[{RAISED}{CITED}][\w,;–− -]{{1,40}}{END} ?){{1,40}}){RAISED}[\])]{END}"
)

_NUMBER = r"(?:S?\d{1,3}(?: ?\(?[a-z]\)?)?|[a-z]|[*†‡§¶#]+)"
REFERENCE = re.compile(rf"{_NUMBER}(?: ?[,;–−-] ?{_NUMBER})*[,)]?")
CHARGE = re.compile(r"[•·∙.]? ?(?:\d? ?[-+−–]|\++|[-−–]+) ?[•·∙.]?")
_SIGN_FIRST = re.compile(r"[-+−–] ?\d")
_SYMBOLS = re.compile(r"[®™©°º˚′″'’*•·∙.,‡†≠±]+")
_MASS = re.compile(r"\d{1,3}m?(?:[,/]\d{1,3}m?)?")
_ELEMENT_NEXT = re.compile(r"[A-Z][a-z]?(?![a-z])")
_ALKYL_NEXT = re.compile(r"(?:Bu|Pr|Am|Pent?|Hex|Oct)(?![a-z])")
_OXIDATION_STATE = re.compile(r"(?:0|I{1,3}|IV|VI{0,3})(?:[/,](?:0|I{1,3}|IV|VI{0,3}))*")
_ELEMENT_LAST = re.compile(r"(?<![A-Za-z])[A-Z][a-z]?\Z|[A-Z][a-z]\Z")
_NUMBER_LAST = re.compile(rf"(?:\A|[^\w.{AFTER_SUBSCRIPT}-]|[x×]|\W-)[\d.]*\d\Z")
_UNIT_LAST = re.compile(r"(?:\A|[\W\d])(?:[kdcmµμn]?m|Å|Å|ft|in|s|r)\Z")
_ATOM_LAST = re.compile(r"(?<![A-Za-z])[BCNOPS]['′]*\Z")
_LOCANT_NEXT = re.compile(r"['′]*(?:[-‐‑–]|,[A-Z\d]|[)\]][-‐‑])")
# What takes its raised label into a name: R¹, η⁵, Δ⁹, sp³, Leu⁵, and the bridges of tricyclo[3.3.1.1³˒⁷]decane.
_LABELLED_LAST = re.compile(
    r"(?:(?<![A-Za-z])(?:(?:[CNOSP]{1,3}H?)?R(?:[A-Z]\x07)?|[ADEGJLMQTXZ]|sp|[DL]?(?:Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile|Leu|Lys|Met"
    r"|Nle|Phe|Pro|Ser|Thr|Trp|Tyr|Val))|[Δδηκλμσχ]|\[\d+(?:\.\d+){3}[\d.,]*)\Z"
)
_CONTEXT = 24


def raised(text: str, kind: str = RAISED) -> str:
    """Mark raised text: `POWER` inside a formula, where it cannot be a citation, and `CITED` where it surely is one."""
    if kind != CITED and CITED in text:
        before, _, cited = text.partition(CITED)
        if before.strip(" \n([") == "":
            return raised(text, CITED)
        return raised(before.rstrip(", "), kind) + raised(cited, CITED)
    inner = (text if text.isalnum() else _MARKS.sub("", text)).strip()
    return f"{kind}{inner}{END}{' ' if text[-1].isspace() else ''}" if inner else " " if text.isspace() else ""


def lowered(text: str) -> str:
    return text + AFTER_SUBSCRIPT


def settle(text: str) -> str:
    """Write out every marked script."""
    if END in text:
        if f"{RAISED}[{END}" in text or f"{RAISED}({END}" in text:
            text = _RAISED_BRACKETS.sub(lambda match: raised(match[1].replace(CITED, RAISED), CITED), text)
        if CITED in text:
            text = _join_citations(text)
        pieces = _SCRIPT.split(_join_halves(text))
        before = pieces[0][-_CONTEXT:]
        for index in range(1, len(pieces), 3):
            kind, script, after = pieces[index : index + 3]
            pieces[index], pieces[index + 1] = "", _written(kind, before, script, after[:_CONTEXT])
            before = after[-_CONTEXT:] if len(after) >= _CONTEXT else (before + pieces[index + 1] + after)[-_CONTEXT:]
        text = "".join(pieces)
    return text.replace(f" {AFTER_SUBSCRIPT} ", " ").replace(AFTER_SUBSCRIPT, "")


def _join_halves(text: str) -> str:
    """Editors split 2+ into two raised runs."""
    if END + RAISED not in text:
        return text
    return re.sub(rf"({RAISED}(?:\d|[-−–•·]))(?:{END}{RAISED})(?=[-+−–•·]{END}|(?<=[-−–]..)\d)", r"\1", text)


def _join_citations(text: str) -> str:
    def joined(match: re.Match[str]) -> str:
        start = max(text.rfind(kind, max(match.start() - 200, 0), match.start()) for kind in (RAISED, POWER, CITED))
        return (match[1] or match[2] or ",") if start >= 0 and text[start] == CITED else match[0]

    return _NEXT_CITATION.sub(joined, text)


def _written(kind: str, before: str, script: str, after: str) -> str:
    last = before[-1:]
    is_attached = last.isalnum() or (last != "" and last in f")]}}'′{AFTER_SUBSCRIPT}")
    gap = " " if after[:1].isalnum() else ""
    if kind != CITED:
        if (in_name := _in_name(before, script, after, is_attached)) is not None:
            return in_name
        is_exponent = (
            kind == POWER
            or (last.isdigit() and _NUMBER_LAST.search(before) and "," not in script)
            or (script in ("2", "3") and _UNIT_LAST.search(before))
        )
        if is_exponent or not (REFERENCE.fullmatch(script.strip("[]()")) or script[0] == "["):
            return ("^" if is_attached or _SIGN_FIRST.match(script) else "") + re.sub(r"(?<=^\W) ", "", script) + gap
    # In square brackets and after a space, a citation reads neither as a subscript nor as a compound's label.
    space = "" if last in " \x01\x02([" else " "
    bare = script[1:-1] if script[0] + script[-1] in ("()", "[]") else script
    if REFERENCE.fullmatch(bare) and not (last and last in "([" and bare == script):
        script = f"[{bare}]"
    return space + script + gap


def _in_name(before: str, script: str, after: str, is_attached: bool) -> str | None:
    """Return how the script is written if it is part of a name, formula or word."""
    if before[-1:] == "R" and len(script) < 5 and _LABELLED_LAST.search(before[-6:]):
        return script
    if CHARGE.fullmatch(script):
        return script.replace(" ", "")
    if _SYMBOLS.fullmatch(script):
        return script
    if _MASS.fullmatch(script) and (
        _ELEMENT_NEXT.match(after)
        or (len(script) > 1 and after[:1].isupper() and not is_attached and before[-1:] not in ".,")
    ):
        # Run into a subscript, the mass would multiply the atoms. PubMed writes H2(18)O too.
        return f"({script})" if before[-1:] == AFTER_SUBSCRIPT and before[-2:-1].isdigit() else script
    if script in ("t", "i", "n", "s", "c", "tert", "iso") and _ALKYL_NEXT.match(after):
        return script
    if not is_attached:
        return None
    if script == "TM":
        return "™"
    if before[-1].isdigit() and script in ("st", "nd", "rd", "th", "o"):
        return script
    if _OXIDATION_STATE.fullmatch(script) and _ELEMENT_LAST.search(before) and not _LABELLED_LAST.search(before):
        return f"({script})"  # Run together, Cu(I) would read as copper iodide.
    if len(script) == 2 and _SIGN_FIRST.match(script):
        is_charge = before[-1] == AFTER_SUBSCRIPT or (script[0] == "+" and not before[-1].isdigit())
        return script if is_charge else None
    is_locant = _ATOM_LAST.search(before) and _LOCANT_NEXT.match(after)
    return script if is_locant or _LABELLED_LAST.search(before) else None
