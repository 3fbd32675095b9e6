"""Checking each name against the structure that a source files it under."""

import re
from collections import defaultdict
from collections.abc import Sequence

from hanpane.indexing.join import Structure, title_votes
from hanpane.indexing.kinds import ELEMENT_SMILES, Kinds
from hanpane.indexing.ranks import Offer, Rank, structure_names
from hanpane.indexing.readings import SUGAR, Readings, Verdict, has_locant, is_charged
from hanpane.indexing.records import CURATED, Compound, cas_number, key_of
from hanpane.indexing.sieve import SynonymSieve

_ION_NAME = re.compile(r"(?:ate|ite|ide|ium|ion|[+-]\d?\)?|\([IVX]+\))$|\bions?\b", re.IGNORECASE)
_RUN_TOGETHER_ESTER = re.compile(r"([a-z]+yl)([a-z]+ate)", re.IGNORECASE)
# A longer name without stereo is systematic, and means no one stereoisomer.
_LONGEST_SEMI_TRIVIAL = 30


class Audit:
    def __init__(self, records: Sequence[Compound], readings: Readings, kinds: Kinds) -> None:
        self._readings, self._kinds, self._sieve = readings, kinds, SynonymSieve(records)
        products = [record for record in records if record.source == "fda"]
        self._mixtures = {key_of(name) for record in products for name in record.related_names}
        self._mixtures -= {key_of(name) for record in products for name in record.brands}
        self._esters = {key_of(name) for record in records if record.smiles for name in record.names if "yl " in name}

    def names(self, structures: Sequence[Structure]) -> dict[Structure, list[Offer]]:
        """The offers that hold, each with its votes."""
        offers = {structure: list(structure_names(structure, self._sieve)) for structure in structures}
        self._readings.read(offer.name for structure in structures if structure.molecule for offer in offers[structure])
        return {structure: self._sifted(structure, offered) for structure, offered in offers.items()}

    def _sifted(self, structure: Structure, offers: list[Offer]) -> list[Offer]:
        sources = defaultdict(set)
        for offer in offers:
            sources[key_of(offer.name)].add(offer.source)
        is_muddled = structure.molecule is not None and self._is_muddled(structure)
        kept = []
        for offer in offers:
            verdict = self._readings.verdict(offer.name, structure.molecule)
            witnesses = len(sources[key_of(offer.name)])
            if offer.rank <= Rank.PUBCHEM_TITLE:
                if offer.source in CURATED or witnesses > 1 or verdict not in (Verdict.FINER, Verdict.AMBIGUOUS):
                    kept.append(offer._replace(votes=title_votes(offer.name, structure, self._readings)))
                continue
            is_suspect = is_muddled and offer.source == "pubchem" and witnesses < 2 and not cas_number(offer.name)
            if is_suspect and verdict is not Verdict.SAME:
                continue
            if self._holds(offer, structure, verdict, witnesses):
                is_neutral = structure.molecule is not None and not is_charged(structure.molecule)
                votes = 4 * witnesses + 8 * (verdict is Verdict.SAME and is_neutral) + 2 * offer.is_brand
                is_ion = structure.parent is not None and not is_neutral
                is_hearsay = offer.source == "pubchem" and witnesses < 2 and verdict is Verdict.UNREAD
                kept.append(offer._replace(votes=votes - is_ion, is_hearsay=is_hearsay))
        return kept

    def _is_muddled(self, structure: Structure) -> bool:
        """PubChem has sulfur's names under H2S, and polystyrene's trade names under styrene."""
        names = [name for record in structure.named_by("pubchem") for name in record.names[1:]]
        is_element = structure.molecule is not None and structure.molecule.smiles in ELEMENT_SMILES.values()
        return any(
            (not is_element and name.lower() in ELEMENT_SMILES) or self._kinds.is_polymer(name) for name in names
        )

    def _holds(self, offer: Offer, structure: Structure, verdict: Verdict, witnesses: int) -> bool:
        name, molecule = offer.name, structure.molecule
        if key_of(name) in self._mixtures:
            return False
        if not molecule:
            return True
        if (ester := _RUN_TOGETHER_ESTER.fullmatch(name)) and key_of(f"{ester[1]} {ester[2]}".lower()) in self._esters:
            # "vinylacetate" is vinyl acetate without its space, and no name of but-3-enoic acid or its anion.
            return key_of(f"{ester[1]} {ester[2]}") in map(key_of, structure.titles)
        if not offer.is_brand and self._kinds.is_wider(name, molecule, verdict):
            return False
        if verdict is Verdict.SAME:
            return True
        if structure.parent and is_charged(molecule) and not _ION_NAME.search(name):
            return False
        if self._kinds.is_polymer(name) or self._kinds.is_filed_as_polymer(name) or self._kinds.is_class(name):
            return False
        read = self._readings.molecule(name)
        if verdict is Verdict.FITS and read and has_locant(name):
            # A tautomer with an InChIKey of its own is left to the parser.
            is_alike = read.inchikey[:14] == molecule.inchikey[:14] or witnesses > 1 or SUGAR.search(name) is not None
            return is_alike and len(name) <= _LONGEST_SEMI_TRIVIAL
        if verdict is Verdict.FITS:
            return True
        if verdict is Verdict.OTHER_FORM:
            # OPSIN reads "dibutyl phosphate" as the anion.
            is_acid_ester = read is not None and " " in name and is_charged(read) and not is_charged(molecule)
            return is_acid_ester or (witnesses > 1 and "hydr" not in name.lower().rpartition(" ")[2])
        return verdict is Verdict.UNREAD or (witnesses > 1 and not has_locant(name))
