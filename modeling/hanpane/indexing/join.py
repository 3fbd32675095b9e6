"""Joining the sources' records into structures, and pairing those with MeSH headings."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from hanpane.indexing.records import Compound
from hanpane.indexing.sieve import STEREO_MARK, is_flat
from hanpane.linking.keys import name_key, plain

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Structure:
    """The PubChem, ChEBI and DrugBank records of one compound."""

    cid: str = ""
    records: list[Compound] = field(default_factory=list)
    inchikey: str = ""
    heading: "Heading | None" = None

    @property
    def is_specific(self) -> bool:
        """Whether this is one compound, where a ChEBI entry alone may be a class."""
        return bool(self.cid or self.inchikey)

    def add(self, record: Compound) -> None:
        self.records.append(record)
        self.inchikey = self.inchikey or record.inchikey

    def named_by(self, source: str) -> list[Compound]:
        return [record for record in self.records if record.source == source and record.names]


@dataclass(slots=True, eq=False)
class Heading:
    """A MeSH record. It may cover several structures; `structure` is the one that its own name means."""

    record: Compound
    structure: Structure | None = None


class Claims(Generic[T]):
    """Who lays claim to each key. Only the claims of the best (lowest) rank are kept."""

    def __init__(self) -> None:
        self.best: dict[str, tuple[int, list[T]]] = {}

    def add(self, key: str, rank: int, claimant: T) -> None:
        held = self.best.get(key)
        if held is None or rank < held[0]:
            self.best[key] = rank, [claimant]
        elif rank == held[0] and claimant not in held[1][-8:]:
            held[1].append(claimant)

    def sole(self, key: str, worst_rank: int = 99) -> T | None:
        held = self.best.get(key)
        return held[1][0] if held and held[0] <= worst_rank and len(held[1]) == 1 else None


def key_of(name: str) -> str:
    return name_key(plain(name))


def join_structures(records: Iterable[Compound]) -> list[Structure]:
    """Join by cross-reference, then by InChIKey, then by preferred name where the InChIKeys allow it."""
    by_source = defaultdict(list)
    for record in records:
        by_source[record.source].append(record)
    joiner = _Joiner()
    for record in by_source["pubchem"]:
        joiner.file(record, joiner.of_cid(record.id) if record.id.startswith("CID:") else joiner.matching(record))
    referring: defaultdict[str, list[Compound]] = defaultdict(list)
    unreferred: list[Compound] = []
    for record in by_source["chebi"]:
        (referring[record.references[0]] if record.references else unreferred).append(record)
    # PubChem's normalisation lands several entries on one CID: "oxygen atom" on water, transplatin on cisplatin.
    for cid, rivals in referring.items():
        structure = joiner.of_cid(cid)
        best, *others = _by_likeness(rivals, structure)
        joiner.file(best, structure)
        for record in others:
            joiner.file(record, None)
    for record in unreferred + by_source["drugbank"]:
        joiner.file(record, joiner.matching(record))
    return joiner.structures


def _by_likeness(rivals: list[Compound], structure: Structure) -> list[Compound]:
    """Put first the records that have the structure's InChIKey, one of its names, and stereo marks if it has stereo."""
    if len(rivals) == 1:
        return rivals
    keys = [key_of(name) for record in structure.records for name in record.names]
    has_stereo = bool(structure.inchikey) and not is_flat(structure.inchikey)

    def unlikeness(record: Compound) -> tuple[int, ...]:
        key, marked = key_of(record.names[0]), bool(STEREO_MARK.search(record.names[0]))
        return not record.verified, key not in keys, marked != has_stereo, keys.index(key) if key in keys else 0

    return sorted(rivals, key=unlikeness)


class _Joiner:
    def __init__(self) -> None:
        self.structures: list[Structure] = []
        self._by_cid: dict[str, Structure] = {}
        self._by_inchikey: dict[str, Structure] = {}
        self._by_title: Claims[Structure] = Claims()

    def of_cid(self, cid: str) -> Structure:
        if cid not in self._by_cid:
            self._by_cid[cid] = Structure(cid)
            self.structures.append(self._by_cid[cid])
        return self._by_cid[cid]

    def matching(self, record: Compound) -> Structure | None:
        if record.inchikey in self._by_inchikey:
            return self._by_inchikey[record.inchikey]
        namesake = self._by_title.sole(key_of(record.names[0])) if record.names else None
        if not namesake or (record.source != "chebi" and namesake.named_by(record.source)):
            return None
        # The first 14 letters of an InChIKey give the skeleton; sources often differ on how much stereo a drug has.
        if record.inchikey and namesake.inchikey and record.inchikey[:14] != namesake.inchikey[:14]:
            return None
        return namesake

    def file(self, record: Compound, structure: Structure | None) -> None:
        if structure is None:
            structure = Structure()
            self.structures.append(structure)
        structure.add(record)
        if record.inchikey:
            self._by_inchikey.setdefault(record.inchikey, structure)
        if record.names:
            self._by_title.add(key_of(record.names[0]), record.source != "chebi", structure)
