"""Signs, in the text around a span, that its name goes on."""

import re

from hanpane.linking.elements import ELEMENT_NAMES

DASH = "[-‐‑–]"
_STEM = (
    "meth|eth|prop|but|pent|hex|hept|oct|dec|phen|benz|benzo|acet|all|vin|form|sulfon|carbon|sil|am|trit|tos|mes|pyrid"
)
_PREFIX = "chloro|bromo|fluoro|iodo|nitro|nitroso|amino|cyano|azido|oxo|thio|hydro|hydroxy|deoxy|mercapto|carboxy"
_SUBSTITUENT = rf"(?:(?:{_STEM})(?:yl|oxy)|{_PREFIX}|\bBoc|\bCbz|\bFmoc)"
_LOCANT = (
    r"(?:(?<![\w.])(?:\d\d?[a-z]?['′]*|d\d|\d*[HCRSEZ]|[NOSDLdlomnpα-ω]['′]*|cis|trans|tert|sec|iso|alpha|beta|gamma))"
)
_COUNT = "(?:mono|di|bi|tri|tetra|penta|hexa|hepta|octa|nona|deca|dodeca|hemi|sesqui)?"
_METAL = "(?:lithium|sodium|potassium|c[ae]e?sium|calcium|magnesium|zinc|silver|ammonium)"
_SPACE = r"(?:[^\S\n\t]|(?<=[^\n]{30})\n(?=[a-z]))"

# These are matched against the text before a span, and end where it starts.
_JOINED_BEFORE = re.compile(
    rf"(?:(?:{_LOCANT}|{_SUBSTITUENT}|\d{DASH}yl"
    rf"|[\w+−±-][)\]}}]){DASH}\n?|[a-z][)\]}}]|\d[HC]\]|\b(?:poly|bis|tris)[(\[]|[a-z]{{2}}|</sub>)\Z",
    re.IGNORECASE,
)
_WORD_BEFORE = re.compile(
    rf"(?:(?:{_STEM})yl|\d{DASH}[a-z]*(?:yl|oxy"
    rf"|{_PREFIX})[)\]}}]*{DASH}?|[a-z)\]]{DASH}\d{DASH}|\bN{DASH}(?:Boc|Cbz|Fmoc)|deuterated|(?:mono|di|tri)basic)[^\S\n\t]\Z",
    re.IGNORECASE,
)
_STRENGTH_BEFORE = re.compile(rf"(?<![\w,-])[\d.]+ ?[MN]{DASH}\Z")
_WATER_BEFORE = re.compile(r"[\w)] ?(?:[·•∙⋅]| [x×] ) ?(?:[\d./½]+|[xn])? ?\Z")
_BASE_BEFORE = re.compile(r"[a-z]{4}(?:[ai]n|ine|ose|ol|one|i[blr]|am) \Z")
_ACID_BEFORE = re.compile(r"ic acid,? \Z")
# These start where a span ends.
_JOINED_AFTER = re.compile(
    rf"{DASH}\n?(?:\d+[a-zH]?['′]*(?:[,(]|{DASH})"
    rf"|[(\[{{]|[NOS]['′]?[,-]|d\d|(?:di|tri)?(?:yl|one|ol|amide|amine|oxide)\b)"
    r"|[(\[{](?:\d+(?:[,.]\d+)*[-\]]|[a-z]\]|[a-z]+yl)|[a-z]{2}|[•·˙]?⁻|(?<=[A-Za-z]{4}[enmr])-\d{1,3}m?\b"
    r"|(?:(?<=[A-Z]{2})|(?<=\b[A-Z][a-z])\d?)[+⁺](?![\w(\[])"
    r"|(?: | ?- | -)d\d\d?\b|(?<=\d)[.·•∙](?=[A-Z][A-Za-z]*\d|THF|DMS\b)"
    r"|<sub>|<sup>\d?[-+−]|\$?_\{?\d|(?<=[ACGTU][DM]P)-[a-z]+(?:ose|ic acid|amine|choline)\b"
)
_FUNCTION_AFTER = re.compile(
    rf"{_SPACE}(?:acid|(?:mono|di|tri)basic|{_COUNT}(?:ester|ether|amide|oxime|hydrazone|acetal|anhydride"
    rf"|(?:\w{DASH}|sulf)?oxide))\b(?![-/])"
)
_WATER_AFTER = re.compile(r" ?(?:[·•∙⋅]| [x×] |\.(?=\S)) ?(?:[\d./½]+|[xn])? ?H ?[2₂] ?[O0]\b")
# "X TFA salt", "X sodium salt". What has "of" next is the salt of the name that follows.
_SALT_AFTER = re.compile(
    rf",?{_SPACE}(?:(?:bis|tris|di|tri|mono|hemi|\d)[ -]?)?"
    rf"(?:TFA|HCl|HBr|Na|K|Li|{_METAL}|[\w,()-]+(?:ate|ide|amine|ic acid|ium)\)?){_SPACE}salt\b(?! of\b)"
    r"|\. ?[Hh]ydrochloride(?: salt)?(?= \(\d)"
)
_ESTER_AFTER = re.compile(
    rf",?{_SPACE}(?:\S*(?:yl[)\]]?|yl{DASH}\S+){DASH}? ?{_COUNT}(?:ester|amide)|{_COUNT}{_METAL} salt)\b(?! of\b)"
)
_ADDITION_AFTER = re.compile(
    rf"(?:,?{_SPACE}{_COUNT}(?:hydrate|hydro(?:chloride|bromide|iodide))|(?: ?[.·•∙⋅] ?| )\d? ?(?:HCl|HBr)"
    rf"|(?<=ine){DASH}borane|(?<=[a-z]) (?-i:DF)|(?<=[a-z]{{2}}) salt(?! of\b))(?: salt)?\b(?![-/]\w+[^d]\b)",
    re.IGNORECASE,
)
# An index name is the parent, its substituents, and then any stereo marks, ester or salt: "phenol, 4-chloro-, acetate".
_TAIL = rf",{_SPACE}(?:\S*(?:ate|oxide|oxime|hydro(?:chlor|brom)ide)\b|\S+(?: \S+)? (?:ester|salt)\b)"
_ENDS_INVERSION = (
    # Not where it is the first of several that share a parent, as in "2-chloro- and 4-chlorophenol".
    rf"(?=\Z|[.;:)\t]|\n(?! *(?:[a-z(\[]|[\d,]+{DASH}[a-z(\[]))|{_TAIL}"
    rf"| [a-z]+ed\b|,? (?:and |or )?(?:[\d,]+{DASH})?[A-Z][a-z]"
    rf"|,? (?!(?:and|or) (?:[\dNOomp][\d,-]|{_COUNT}{_SUBSTITUENT})|[a-z]{{6}}|[a-z]+{DASH}|\d\S*{DASH}))"
)
_INVERSION_AFTER = re.compile(
    rf"(?:,{_SPACE}(?:(?:[\d(\[]|[NOompαβ][,-])\S*[a-z)\]]|{_COUNT}{_SUBSTITUENT}\S*|cis|trans)"
    rf"|,? ?\([\dEZRS,±]+\)){DASH}{_ENDS_INVERSION}"
)
_TAIL_AFTER = re.compile(_TAIL)
_ANION_STEM = (
    "chlor|brom|iod|fluor|ox|sul[fp]|nitr|phosph|carb|acet|hydr|bor|cyan|azi|citr|lact|gluc|tart|silic|form|ami"
)
_ANION_STEM += "|stear|benz|succin|male|fumar|syl|trifl|pamo|propion|valer|butyr|alumin|titan|mangan|chrom|selen|arsen"
_ION_AFTER = re.compile(
    rf"{_SPACE}(?:\([IV]+\) )?(?:(?=[\w,()-]*?(?:{_ANION_STEM}))[\w,()-]*(?:[ai]te|ide)|{_COUNT}{_METAL})\b"
    r"(?![ -](?:channel|antagonist|level|concentration|excretion|current))(?: salt\b)?"
)
_GROUP_END = re.compile(rf"(?:{_SUBSTITUENT}|{DASH}yl)\Z", re.IGNORECASE)
_NAME_AFTER = re.compile(rf" (?:[\d(\[]|[NO]{DASH})\S*[a-z]{{4}}\S*")
# Quick tests, which spare most mentions the patterns above.
_WORD_ENDS = ("yl", "xy", "ro", "mo", "do", "no", "xo", "io", "pto", "oc", "bz", "rated", "basic", *")]}-‐‑–")
_NOTHING_AFTER = re.compile(
    r"[.;:)]\s(?![Hh]ydroc)|\Z|\)[.,;]|(?:,? |-)[a-z]{2,}+(?<![ai]te|ide|ium|ter|her|cid|ime|[aio]ne|tal|alt|inc|ver"
    r"|ose|.yl|.ic|.ol)(?:[,.;)]? (?!salt|ester)|\.\Z)| \([A-Z]{2,6}\)[ ,.](?!salt|\w*(?:ate|ite|ide|ium|ester))"
)
_ANYTHING_AFTER = re.compile(
    "|".join(
        f"(?i:{pattern.pattern})" if pattern.flags & re.IGNORECASE else pattern.pattern
        for pattern in (
            *(_JOINED_AFTER, _FUNCTION_AFTER, _INVERSION_AFTER, _ESTER_AFTER),
            *(_WATER_AFTER, _SALT_AFTER, _ADDITION_AFTER, _ION_AFTER),
        )
    )
)
REACH = 24


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether nothing around a name hints that it goes on."""
    if text.endswith(("yl", "acid", "-", "H2O", "HCl"), start, end):
        return False
    if not _NOTHING_AFTER.match(text, end) and _ANYTHING_AFTER.match(text, end):
        return False
    if text[start - 1 : start] != " ":
        return not start or text.endswith((" (", "/", ".\n"), 0, start)
    return not (text.endswith(_WORD_ENDS, 0, start - 1) or text.endswith(("ate", "ite", "ide", "ester"), start, end))


def is_joined_before(text: str, start: int) -> bool:
    if not start or text[start - 1] == " " or text.endswith((" (", "/"), 0, start):
        return False
    window = (text, max(0, start - REACH), start)
    return bool(_JOINED_BEFORE.search(*window)) and not _STRENGTH_BEFORE.search(*window)


def is_joined_after(text: str, end: int) -> bool:
    return bool(_JOINED_AFTER.match(text, end))


def may_follow_base(text: str, start: int, name: str) -> bool:
    """Whether an anion comes after a word that may be its base, as in "dextran sulfate"."""
    return (
        name.endswith(("ate", "ide")) and name.isalpha() and bool(_BASE_BEFORE.search(text, max(0, start - 8), start))
    )


def has_word_before(text: str, start: int, name: str) -> bool:
    """Whether the word before belongs to the name: "tert-butyl" before an ester, "sodium" before an anion."""
    if not text[start - 1 : start].isspace():
        return False
    window = (text, max(0, start - REACH), start)
    if text.endswith(_WORD_ENDS, 0, start - 1) and _WORD_BEFORE.search(*window):
        return True
    if (
        name.endswith(("ester", "ylamide", "yl amide", ")amide", "-amide", "]amide"))
        and ("yl" in name)
        and _ACID_BEFORE.search(*window)
    ):
        return True
    if not name.endswith(("ate", "ite", "ide")) or " " in name:
        return False
    word = text[window[1] : start - 1].rstrip("(IV) ").rpartition(" ")[2].lstrip("(").lower()
    return (word in ELEMENT_NAMES or word == "ammonium") and text[start - 1] == " "


def sure_continuation(text: str, end: int, name: str) -> int | None:
    """Where the next words end, if they change which compound the name is."""
    if _fills_line(text, end, name):
        return None
    match = _FUNCTION_AFTER.match(text, end) or _INVERSION_AFTER.match(text, end) or _WATER_AFTER.match(text, end)
    if not match and name.endswith("-") and ", " in name:
        match = _TAIL_AFTER.match(text, end)
    if not match and (salt := _SALT_AFTER.match(text, end)) and (text[end] != "," or name.endswith(("acid", "ine"))):
        match = salt
    if not match and name.endswith(("acid", "Acid", "ACID", "ine", "-")):
        match = _ESTER_AFTER.match(text, end)
    if not match and name.lower() in ELEMENT_NAMES:
        match = _ION_AFTER.match(text, end)
        match = match if match and not match[0].endswith("ium") else None
    return match.end() if match else None


def possible_continuation(text: str, end: int, name: str) -> int | None:
    """Where the next word ends, if it may make the name that of a salt, hydrate or ester."""
    if _fills_line(text, end, name):
        return None
    match = _ADDITION_AFTER.match(text, end) or _ION_AFTER.match(text, end)
    if match and match[0][0] == "," and name.endswith(("ide", "ate")) and not match[0].endswith("hydrate"):
        return None  # A list of salts.
    if not match and name.endswith("yl") and _GROUP_END.search(name[-REACH:]):
        match = _NAME_AFTER.match(text, end)
    return match.end() if match else None


def _fills_line(text: str, end: int, name: str) -> bool:
    return text.startswith("\n", end) and text[end - len(name) - 1 : end - len(name)] in "\n"


def is_fragment(text: str, start: int, end: int) -> bool:
    name = text[start:end]
    return not stands_alone(text, start, end) and (
        is_joined_before(text, start)
        or is_joined_after(text, end)
        or has_word_before(text, start, name)
        or (name in ("H2O", "HCl") and bool(_WATER_BEFORE.search(text, max(0, start - REACH), start)))
        or sure_continuation(text, end, name) is not None
    )
