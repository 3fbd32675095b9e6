"""Names that mean something else here: a catalogue number, a supplier, a tumour's stage."""

import re

from hanpane.documents import Identity, Mention
from hanpane.linking.roles.rule import Role, Rules, follows
from hanpane.linking.settings import Setting, is_at_the_bench

_CODE = re.compile(r"[A-Z]{1,4}[ -]?\d[\d-]+[A-Za-z]?")
_NUMBER_OF_SOMETHING = re.compile(
    r"(?:\bcat(?:alog(?:ue)?)?\b|\blot\b|\bclone\b|\baccession\b|\bmodel\b|\bpatents?\b|\b(?:no|nos|number)\b\.?:?"
    r"|#)[\s.:#]*\Z"
    r"|\b(?:grants?|awards?|contracts?|fellowship|funded|supported)\b(?:[^.]|\.(?! [A-Z][a-z]))*\Z"
    r"|(?:Sigma|Aldrich|Abcam)\W+\Z",
    re.IGNORECASE,
)
_BOUGHT_FROM = re.compile(
    r"(?:purchased|bought|obtained|ordered|acquired|available) from \Z|(?:supplied|provided) by \Z"
)
_COMPANY = re.compile(r",? (?:Inc|Ltd|Co\.|Corp|GmbH|LLC|Chemicals?\b|Scientific|Pharma)")


def _number_or_supplier(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    name = mention.text
    if _CODE.fullmatch(name):
        return Role.NONE if follows(_NUMBER_OF_SOMETHING, mention, setting, 200) else None
    is_company = (
        name.istitle()
        and len(name) > 3
        and (follows(_BOUGHT_FROM, mention, setting) or _COMPANY.match(setting.text, mention.end))
    )
    return Role.NONE if is_company else None


_NUMBERED = re.compile(r"\b(?:stage|level|grade|time|phage|bacteriophage|vertebra|Figure|Fig\.|Table)s? \Z", re.I)
_NO_COMPOUND_AFTER = re.compile(r" (?:DNA|RNA|ligase|polynucleotide|phage|lysozyme|vertebra|weighted|tumou?rs?)")


def _other_sense(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """A text that defines T4 as thyroxine may still speak of stage T4."""
    is_other = follows(_NUMBERED, mention, setting) or _NO_COMPOUND_AFTER.match(setting.text, mention.end)
    return Role.NONE if is_other else None


# The solvents whose initials are also a drug's, a vitamin's or a disease's, and formulas that are clinical measures.
_OTHERWISE_IN_MEDICINE = re.compile(r"DMF|THF|TFA|DCM|ACN|NMP|TEA|DME|DCE|V ?O ?2|HF")


def _in_medicine(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    is_other = setting.is_clinical and not is_at_the_bench(setting.text, mention.start)
    return Role.NONE if is_other and identity.name.lower() not in setting.lowered else None


_AS_CITATION = re.compile(
    r",? (?:\d{1,3}, \d+(?:[-–]\d+)? \((?:19|20)\d\d\)|(?:19|20)\d\d[,;] ?\d{1,3}[,:(]|\d{1,3} \d+[-–]\d)"
    r"|\.? (?:Chem|Res|Lett|Sci)\.|\. Nos?\b"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|\b10\.\d{4,5}/)\S*\Z")


def _journal(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """A citation: "Carbon 37, 1425 (1999)", "J. Fluorine Chem.", "Ser. No. 61/161"."""
    return Role.NONE if _AS_CITATION.match(setting.text, mention.end) else None


def _in_address(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    is_inside = setting.text.endswith((".", "/", "-"), 0, mention.start) and follows(_ADDRESS, mention, setting, 120)
    return Role.NONE if is_inside else None


def _in_spectrum(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """As a solvent for NMR, "MeOD" is short for CD3OD."""
    return Role.NONE if "nmr" in setting.lowered else None


def rules_for(name: str, identity: Identity) -> Rules:
    return [
        (_journal, name.isalpha() and name.istitle()),
        (_in_spectrum, name in ("MeOD", "EtOD", "AcOD")),
        (_in_address, name.isalpha() and name.islower()),
        (_number_or_supplier, name[0].isupper()),
        (_other_sense, identity.evidence == "definition" and len(name) == 2 and name[1].isdigit()),
        (_in_medicine, identity.evidence != "definition" and _OTHERWISE_IN_MEDICINE.fullmatch(name)),
    ]
