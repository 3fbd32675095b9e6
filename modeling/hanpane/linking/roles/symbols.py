"""Symbols and small formulas that are letters, nuclei or pieces of a molecule."""

import re

from hanpane.documents import Identity, Mention
from hanpane.linking.elements import ELEMENTS, NON_METALS
from hanpane.linking.fragments import DASH
from hanpane.linking.roles.rule import Role, Rules, follows
from hanpane.linking.settings import Setting

_NUCLEUS = re.compile(r"[(\[]?[\d¹²³⁰-⁹]+[)\]]? ?[A-Z][a-z]?")
# Symbols that are also groups, words, units or letters.
_WORDS = frozenset(("As", "In", "At", "He", "No", "Be", "Am"))
_HOMOGRAPHS = _WORDS | {"Ar", "Ac", "Pr", "Ra", "Np", "Tm", "Th", "Pa", "Cm"}
_OPENS_SENTENCE = re.compile(r"(?:\A|\n|[.!?:\]] )\Z")
# An author, a company, or "Co-administered".
_NO_ELEMENT_AFTER = re.compile(
    rf"(?: and [A-Z][a-z]+)?,? et al|, [A-Z]\.|(?<=Co)\.,? Ltd|(?<=Co|Bi|Re){DASH}(?!dop|based|contain|rich|free"
    r"|load|cataly|modif|support|substit|exchang|coat|binding|bound|induced|exposed)[a-z]"
    # A polymer's mean mass, a variable, or the start of a sample's name or a formula.
    r"|(?<=Mn)(?:[.:]? ?[=~≈]? ?\d[\d,]{2}| ?[/=] ?Mw| of (?:about )?\d)|(?<![A-Z][a-z]) ?= ?[-−]?\d|[A-Z_]"
    r"| \([A-Z][A-Za-z\d]+\)\d"
)
_NOT_AN_ELEMENT_AFTER = re.compile(rf"(?:{DASH}|[=═≡—−])(?:\d|[CHNOSPFX](?![a-z])|Cl|Br)|[=═≡]")
_NOT_AN_ELEMENT_BEFORE = re.compile(
    rf"(?:\bmm ?|(?<![A-Za-z])[CHNOSP](?:{DASH}|[=═≡—−])|[—═=_]|\s{DASH}|Mw ?/ ?|\b(?:radius|parameter|variable),? )\Z"
)
_METAL_BOND = re.compile(rf"(?<![A-Za-z])[A-Z][a-z]{DASH}\Z")
_VERB_AFTER = re.compile(r" (?!(?:and|or|in|was|were|is|are|at|from|to|by|on|with)\b)[a-z]")
_NUMBER_BEFORE = re.compile(r"[\d°º]\s?\Z")
_AS_MATERIAL = re.compile(
    r"[ -](?:dop(?:ed|ing|ants?)|rich|contents?|concentrations?|atmosphere|gas|flow|plasma|ions?|isotopes?|levels?"
    r"|uptake|deficien|excretion|fertili[sz])"
)
_UNDER = re.compile(
    r"(?:under|purged with|flushed with|degassed with|atmosphere of|stream of|serum|plasma|urinary) (?:an? |dry )?\Z"
)


def _symbol(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    name, text = mention.text, setting.text
    if name not in ELEMENTS:
        return Role.NONE if setting.has_spectra else None
    if _NOT_AN_ELEMENT_AFTER.match(text, mention.end) or follows(_NOT_AN_ELEMENT_BEFORE, mention, setting, 12):
        return Role.NONE
    if _NO_ELEMENT_AFTER.match(text, mention.end) or (len(name) == 1 and follows(_METAL_BOND, mention, setting, 4)):
        return Role.NONE
    if _AS_MATERIAL.match(text, mention.end) or follows(_UNDER, mention, setting):
        return None
    if name in _WORDS and text.startswith(" ", mention.end) and follows(_OPENS_SENTENCE, mention, setting, 2):
        return Role.NONE
    if (len(name) > 1 and name not in _HOMOGRAPHS) or identity.evidence == "definition":
        return None
    if len(name) == 1 and (
        follows(_NUMBER_BEFORE, mention, setting, 2) or re.match(DASH, text[mention.end : mention.end + 1])
    ):
        return Role.NONE
    if name in ("H", "C", "Ar", "Ac", "Pr") and setting.has_spectra:
        return Role.NONE
    has_company = any(len(other) > 1 and other not in _HOMOGRAPHS | NON_METALS for other in setting.symbols)
    has_company = has_company and not (name in _WORDS and _VERB_AFTER.match(text, mention.end))
    return None if has_company or (name not in "HCNO" and ELEMENTS[name] in setting.lowered) else Role.NONE


_ALSO_GROUPS = frozenset(("CO", "CO2", "NO", "NO2", "SO", "SO2", "SO3", "CS", "Cl", "Br", "NH3", "O2", "N2", "H2"))
_BOND_BEFORE = re.compile(rf"(?:(?<![a-z]{{2}}){DASH}|[—═=]|\bID |[A-Z] {DASH} )\Z")
_BOND_AFTER = re.compile(rf"{DASH}(?![a-z]{{3}}| ?\()|[—═=]|\.[A-Z]{{3}}")
_AS_GROUP = re.compile(rf"{DASH}(?:substitut|functionali[sz]|bearing)| (?:groups?|substituents?|moiet)")
# The atoms around a metal: "a tridentate N2O ligand".
_DONOR_SET = re.compile(r"(?:[A-Z][a-z]|[NOSP]\d?)(?:(?:[NOSP]|Cl)\d?)+")
_AS_DONORS = re.compile(
    rf"(?: |{DASH})(?:donor[ -](?:set|atom|lig)|ligand|surrounding|coordination|chromophore|pocket|environment|sphere)"
)
_ADDUCT = re.compile(r"\bM ?[+−–-] ?\d?\Z")
_VIBRATION = re.compile(r"[νδυ]\w{0,3} ?(?:\(\w+\))*\(\Z")
_ASSIGNED = re.compile(r"\d ?H[,;][^()]{0,40}\Z|\d{3}(?:\.\d+)? ?(?:cm\S* ?1 ?)?\((?:\w{1,2}, )?\Z|[δν] ?\(\Z")


def _bonded(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """A formula in "4-NO2", in "1680 (CO)" or in "[M − CO2]" is a part of a molecule."""
    name = mention.text
    if (
        len(name) < 8
        and "M" in setting.text[max(0, mention.start - 5) : mention.start]
        and follows(_ADDUCT, mention, setting)
    ):
        return Role.NONE
    if name not in _ALSO_GROUPS and not (identity.evidence == "formula" and (identity.smiles or name[1].isalpha())):
        return None
    if name in _ALSO_GROUPS and (
        follows(_VIBRATION, mention, setting, 16)
        or follows(_BOND_BEFORE, mention, setting, 4)
        or _BOND_AFTER.match(setting.text, mention.end)
        or _AS_GROUP.match(setting.text, mention.end)
    ):
        return Role.NONE
    return Role.NONE if setting.has_spectra and follows(_ASSIGNED, mention, setting, 48) else None


def _donor_set(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    return Role.NONE if _AS_DONORS.match(setting.text, mention.end) else None


def _stuck_to_number(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """The symbol in a label such as "2Br", or in an alloy's name."""
    return Role.PART if setting.text[mention.start - 1 : mention.start].isdigit() else None


def rules_for(name: str, identity: Identity) -> Rules:
    return [
        (_symbol, name in ELEMENTS or _NUCLEUS.fullmatch(name)),
        (_bonded, name in _ALSO_GROUPS or name in ELEMENTS or name.endswith("+") or identity.evidence == "formula"),
        (_donor_set, not name.isalpha() and _DONOR_SET.fullmatch(name)),
        (_stuck_to_number, name in ELEMENTS),
    ]
