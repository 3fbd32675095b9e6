"""The names that a record offers, and how far each can be trusted."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from hanpane.indexing.join import Heading, Structure
from hanpane.indexing.records import CURATED, cas_number
from hanpane.indexing.sieve import ONE_CENTRE, STEREO_MARK, SynonymSieve
from hanpane.linking.variants import salt_parents


class Rank(IntEnum):
    """Where two records claim a name, the earlier rank wins."""

    HEADING = auto()
    ENTRY_TERM = auto()
    RELATED = auto()
    # "methyl" is ChEBI's "methyl group" far more often than its radical.
    GROUP = auto()
    TITLE = auto()
    PUBCHEM_TITLE = auto()
    SYNONYM = auto()
    EARLY_SYNONYM = auto()
    # What is left of a heading without its salt, or without "Agents".
    BASE = auto()
    LATE_SYNONYM = auto()


class Offer(NamedTuple):
    """A name, as a source gives it. Between offers of one rank, the one with more `votes` wins."""

    name: str
    rank: Rank
    source: str
    is_brand: bool = False
    votes: int = 0
    # Only PubChem's depositors give it, and OPSIN cannot check it.
    is_hearsay: bool = False


class Claims[T]:
    """Who lays claim to each key. Only the best claims are kept."""

    def __init__(self) -> None:
        self.best: dict[str, tuple[Rank, int, list[T]]] = {}

    def add(self, key: str, offer: Offer, claimant: T) -> None:
        held = self.best.get(key)
        if held is None or (offer.rank, -offer.votes) < (held[0], -held[1]):
            self.best[key] = offer.rank, offer.votes, [claimant]
        elif (offer.rank, offer.votes) == held[:2] and claimant not in held[2][-8:]:
            held[2].append(claimant)

    def rivals(self, key: str, worst_rank: Rank = Rank.LATE_SYNONYM) -> list[T]:
        held = self.best.get(key)
        return held[2] if held and held[0] <= worst_rank else []

    def sole(self, key: str, worst_rank: Rank = Rank.LATE_SYNONYM) -> T | None:
        rivals = self.rivals(key, worst_rank)
        return rivals[0] if len(rivals) == 1 else None


_GROUP = re.compile(r"(.+(?:yl|o|oxy|ylene)) group")
_GROUP_WORD = re.compile(r"(?<=\w{6}) (?:Agents|Compounds|Drugs|drug combination)$")


def structure_names(structure: Structure, sieve: SynonymSieve) -> Iterator[Offer]:
    is_enantiomer = any(ONE_CENTRE.match(record.names[0]) for record in structure.named_by("chebi"))
    for record in structure.records:
        title, source = record.names[0], record.source
        if source == "pubchem":
            yield Offer(title, Rank.PUBCHEM_TITLE, source)
            for name, early in sieve.synonyms(record, structure.inchikey):
                yield Offer(name, Rank.EARLY_SYNONYM if early else Rank.LATE_SYNONYM, source)
        elif source == "reagent":
            yield from (Offer(name, Rank.SYNONYM, source) for name in record.names)
        else:
            # DrugBank calls the (R) form that a crystal structure held plain "2-butanol".
            loose = source == "drugbank" and is_enantiomer and not STEREO_MARK.search(title)
            yield Offer(title, Rank.SYNONYM if loose else Rank.TITLE, source)
            names = filter(lambda name: sieve.is_written(name, structure.inchikey), record.names[1:])
            yield from (Offer(name, Rank.SYNONYM, source) for name in names)
            yield from (Offer(name, Rank.SYNONYM, source, is_brand=True) for name in record.brands)
            if source in CURATED and (group := _GROUP.fullmatch(title)):
                yield Offer(group[1], Rank.GROUP, source)
        if cas_number(record.cas):
            yield Offer(record.cas, Rank.EARLY_SYNONYM if source == "pubchem" else Rank.SYNONYM, source)


def heading_names(heading: Heading) -> Iterator[Offer]:
    record = heading.record
    for position, name in enumerate(record.names):
        yield Offer(name, Rank.ENTRY_TERM if position else Rank.HEADING, "mesh")
        if group := _GROUP_WORD.search(name):
            yield Offer(name[: group.start()], Rank.BASE, "mesh")
    yield from (Offer(name, Rank.RELATED, "mesh") for name in record.related_names)
    # MeSH knows some drugs only as a salt: "Imatinib Mesylate".
    yield from (Offer(base, Rank.BASE, "mesh") for base in salt_parents(record.names[0]))
    yield from (Offer(id[4:], Rank.LATE_SYNONYM, "mesh") for id in record.references if id.startswith("CAS:"))
