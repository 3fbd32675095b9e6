"""Names that the tagger passed over, and that the index and the words around them vouch for."""

import re
from collections.abc import Iterator

from hanpane.documents import Document, Mention
from hanpane.linking.context import AMOUNT
from hanpane.linking.linker import Linker
from hanpane.linking.settings import Setting
from hanpane.linking.uses import add_mentions, find_uses

_CAPITALISED = re.compile(r"[A-Z][A-Za-z]+")
_SHORTEST_BRAND = 5
# "etched with HF", "48% HF". A patient with HF has heart failure.
_CAPITALS_ALONE = ("HF", "HI", "HCN", "KF", "KI", "KOH")
_APPLIED = re.compile(r"(?:(?:ed|ing) (?:with|in)|aqueous|dilute|concentrated|\d ?(?:%|m?M|N)) \Z")
_FIRST_NAME = re.compile(r"[a-z,] [A-Z](?:[a-z]+|\.) \Z")
_NO_DRUG_AFTER = re.compile(r" (?:[A-Z]+\d|et al)|,? [A-Z]\.[ ,;]|,? (?:Inc|Ltd|Corp|GmbH)")
_SHORT_BEFORE = re.compile(r"(?<!\S)(?=[a-z\d]*[A-Z][a-z\d]*[A-Z])[A-Za-z\d]{3,9}\Z")


def add_missed_names(linker: Linker, type: str | None, document: Document) -> Document:
    """Tag drugs' brands, formulas of capitals alone where they are applied, and reagents that are weighed out."""
    text = document.text
    words = set(_CAPITALISED.findall(text))
    brands = [word for word in words if len(word) >= _SHORTEST_BRAND and linker.is_brand(word)]
    found = [use for use in find_uses(text, brands) if not _is_other_name(text, *use)]
    if not words.isdisjoint(_CAPITALS_ALONE):
        found += _applied_formulas(linker, document)
    found += _weighed_reagents(linker, text)
    if found:
        defined = {definition.short for definition in document.definitions}
        type = type or next((mention.type for mention in document.mentions), "CHEMICAL")
        add_mentions(
            document, (Mention(at, at + len(name), name, type, 1.0) for at, name in found if name not in defined)
        )
    return document


def _is_other_name(text: str, start: int, word: str) -> bool:
    """A surname or a machine's name may be an old brand too."""
    is_surname = word.istitle() and _FIRST_NAME.search(text, max(0, start - 20), start)
    return bool(is_surname or _NO_DRUG_AFTER.match(text, start + len(word)))


def _applied_formulas(linker: Linker, document: Document) -> list[tuple[int, str]]:
    text = document.text
    found = [use for use in find_uses(text, _CAPITALS_ALONE) if _APPLIED.search(text, max(0, use[0] - 16), use[0])]
    return [] if found and Setting(document, linker.lookup).is_clinical else found


def _weighed_reagents(linker: Linker, text: str) -> Iterator[tuple[int, str]]:
    for amount in AMOUNT.finditer(text) if "mol)" in text or "mol," in text else ():
        short = _SHORT_BEFORE.search(text, max(0, amount.start() - 9), amount.start())
        if short and linker.is_reagent(short[0]):
            yield short.start(), short[0]
