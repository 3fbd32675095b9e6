"""Which names are safe anywhere, and which only where the text supports them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from hanpane.documents import Identity
from hanpane.indexing.ranks import Offer, Rank
from hanpane.indexing.records import Compound, key_of
from hanpane.indexing.resolve import Resolver
from hanpane.linking.keys import LONGEST_NAME, filing_keys, plain
from hanpane.linking.store import BRAND, Doubt

# Their names have lost their letter case.
_CASELESS = ("pubchem", "unii", "fda")
_NUMBERED = re.compile(r"\d{3}")
# Scanning has made digits of O and l: H20, NH4C1.
_MISREAD = re.compile(r"[A-Z]\d?[01](?!\d\d)")
# Every paper has its own "compound 21". "C2(+)" is dicarbon's cation, but has the key of "C2+".
_NO_NAME = re.compile(r"(?i:cpd|compound|example)\W?\d{1,3}[a-z]?|[A-Z][a-z]?\d\(\+\)")
# An old trade name, or a slip such as a supplier's name. A longer word is mostly a spelling of the compound's name.
_SHORT_WORD = re.compile(r"[A-Za-z]{1,9}")
_CHEMICAL_ENDING = re.compile(r"(?:ine?|ol|[aeo]ne|ide|[^r]ate|ium|ose|[gh]en)$")
_BRAND = re.compile(r"[A-Za-z]{5,}")
_LONGEST_SHORT_NAME = 5


def keys_of(name: str) -> list[str]:
    return [key for key in filing_keys(plain(name)) if key != "="] if len(name) <= LONGEST_NAME else []


def _is_caseless(offer: Offer) -> bool:
    """One table of ChEBI's synonyms is mostly in lower case too, where "dmap" would pass for a word."""
    is_chebi_synonym = offer.source == "chebi" and offer.rank is Rank.SYNONYM
    return offer.source in _CASELESS or (is_chebi_synonym and offer.name.islower())


class ShortNames:
    def __init__(self, records: Sequence[Compound]) -> None:
        self._words = {word for record in records if record.source == "words" for word in record.names}
        # What else goes by a short name: DMAP is also a metabolite, and MEK a kinase.
        self._users = defaultdict(set)
        for record in records:
            if record.source not in ("reagent", "words"):
                for name in record.names:
                    # MeSH has "MEK Kinases" and "TEMPO protein, mouse".
                    word = name.partition(" ")[0] if record.kind != "chemical" else name
                    if len(word) <= _LONGEST_SHORT_NAME:
                        self._users[word.lower()].add(record.id)

    def keys(self, offer: Offer, found: Identity) -> list[str]:
        """The keys to file an offer under. Most of the sources' short forms mean something else in the next paper."""
        keys = keys_of(offer.name)
        length = len(keys[-1].removeprefix("=")) if keys else 0
        if (offer.source == "reagent" and length <= _LONGEST_SHORT_NAME + 1) or _NO_NAME.fullmatch(offer.name):
            return []
        if keys and self._is_ordinary(offer, keys[-1], found):
            return [Doubt.WORD.value + key for key in keys[-1:]]
        if offer.is_hearsay and offer.rank is Rank.LATE_SYNONYM and _SHORT_WORD.fullmatch(offer.name):
            return [Doubt.WORD.value + key for key in keys[-1:] if length > _LONGEST_SHORT_NAME]
        if _is_caseless(offer):
            # A short word is filed in both cases, so that the brand Nacid is not the "N acid" of "2 N acid".
            is_short_word = length == _LONGEST_SHORT_NAME and offer.name.isalpha()
            forms = (offer.name.lower(), offer.name.upper())
            keys = [keys_of(form)[0] for form in forms] if is_short_word else keys[-1:]
        if length > _LONGEST_SHORT_NAME or self._is_established(offer, found, length):
            return keys
        return [Doubt.SHORT.value + key for key in keys if length > 2 and offer.rank < Rank.LATE_SYNONYM]

    def reagents(self, resolver: Resolver, table: Mapping[str, Identity]) -> dict[str, Identity]:
        """File the reagents' short forms, in their letter case. They outrank the other sources' synonyms."""
        filed = {}
        for structure, offers in resolver.names.items():
            for name in (offer.name for offer in offers if offer.source == "reagent"):
                keys, found = keys_of(name), resolver.identity(structure)
                held = next(filter(None, map(table.get, keys)), None)
                # A word, such as "ether", keeps the meaning that it has.
                if keys[0].startswith("=") and not (held and (held.inchikey == found.inchikey or name[1:].islower())):
                    filed[("" if self._is_only_a_reagent(name, found) else Doubt.REAGENT.value) + keys[0]] = found
                if keys[0].startswith("=") and name.islower() and name not in self._words and not held:
                    filed.setdefault(Doubt.REAGENT.value + keys_of(name.upper())[0], found)
        return filed

    def brands(self, resolver: Resolver, table: Mapping[str, Identity]) -> dict[str, Identity]:
        """File the drugs' brands that can be nothing else, so that they can be found in a text."""
        filed = {}
        for structure, offers in resolver.names.items():
            is_drug = any(drug and drug.named_by("drugbank") for drug in (structure, structure.parent))
            for offer in offers:
                if offer.is_brand and (is_drug or offer.source == "fda") and _BRAND.fullmatch(offer.name):
                    word, found = offer.name.lower(), next(filter(None, map(table.get, keys_of(offer.name))), None)
                    if found and found.smiles and self._words.isdisjoint((word, word.title())):
                        filed[BRAND + key_of(word)] = found
        return filed

    def _is_only_a_reagent(self, name: str, found: Identity) -> bool:
        """Mixed letter case spells out a formula: TsCl, HOBt. Other short forms must be long and have no other use."""
        if not name.isupper() and not name[1:].islower():
            return True
        other_users = self._users.get(name.lower(), set()) - {*found.ids}
        return len(name) > 3 and not other_users and name.lower() not in self._words and not _MISREAD.search(name)

    def _is_ordinary(self, offer: Offer, key: str, found: Identity) -> bool:
        if offer.source == "mesh":
            # "Luminal" and "Compound S", but not "Adrenaline".
            is_word = key in self._words and not _CHEMICAL_ENDING.search(key)
            return is_word and offer.rank is Rank.ENTRY_TERM and bool(found.inchikey)
        if offer.rank < Rank.PUBCHEM_TITLE:
            return False
        # The proper names of a spelling dictionary include the best-known drugs' brands.
        is_proper = offer.source not in ("fda", "reagent") and key.title() in self._words
        if is_proper or (key in self._words and key != offer.name.lower()):
            return True
        words = offer.name.lower().split()
        return (offer.is_brand or offer.is_hearsay or len(words) == 1) and self._words.issuperset(words)

    def _is_established(self, offer: Offer, found: Identity, length: int) -> bool:
        name = offer.name
        is_descriptor = bool(found.mesh) and found.mesh[0].startswith("MESH:D")
        is_well_known = is_descriptor or sum(id.startswith(("MESH", "CID", "CHEBI")) for id in found.ids) > 2
        if _is_caseless(offer):
            return length == _LONGEST_SHORT_NAME and (is_well_known or (offer.is_brand and name.isalpha()))
        if name.endswith("+)") or (offer.rank is Rank.HEADING and is_descriptor):
            return True
        is_known = offer.rank is Rank.TITLE or (len(name) > 4 and (is_well_known or bool(_NUMBERED.search(name))))
        return length > 3 and (name[1:].islower() or is_known)
