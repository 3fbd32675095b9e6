"""Deciding, for every name in the sources, which heading and which structure it means."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from hanpane.documents import Identity
from hanpane.indexing.join import Claims, Heading, Structure, join_structures, key_of
from hanpane.indexing.ranks import Rank, heading_names, structure_names
from hanpane.indexing.records import Compound
from hanpane.indexing.sieve import STEREO_MARK, SynonymSieve, are_isomers
from hanpane.linking.keys import plain
from hanpane.linking.plurals import is_plural
from hanpane.linking.variants import Relation, variants

_SCREENING_CODE = re.compile(r"LSM-\d+")
_BEST_NAMERS = ("chebi", "drugbank", "pubchem")


class Resolver:
    """The joined sources."""

    def __init__(self, records: Sequence[Compound]) -> None:
        self.structures = join_structures(record for record in records if record.source != "mesh")
        self.headings = [Heading(record) for record in records if record.source == "mesh" and record.kind != "other"]
        sieve = SynonymSieve(records)
        self.names = {structure: list(structure_names(structure, sieve)) for structure in self.structures}
        self._structure_claims: Claims[Structure] = Claims()
        self._heading_claims: Claims[Heading] = Claims()
        for structure, names in self.names.items():
            for name, rank in names:
                self._structure_claims.add(key_of(name), rank, structure)
        for heading in self.headings:
            for name, rank in heading_names(heading):
                self._heading_claims.add(key_of(name), rank, heading)
        self._pair_headings()
        self._give_headings()

    def under_heading(self, name: str, rank: int, heading: Heading) -> Identity:
        """The identity of one of a heading's names."""
        key = key_of(name)
        if rank == Rank.HEADING:
            return identity(heading, heading.structure)
        # An entry term such as "L-alanine" may be another source's title for a more exact structure.
        structure = self._structure_claims.sole(key, Rank.PUBCHEM_TITLE)
        if rank == Rank.ENTRY_TERM:
            if not (structure and structure.is_specific and structure.heading is heading and len(key) > 4):
                structure = None if self._is_other_isomer(name, heading) else heading.structure
        elif structure is None:
            held = self._structure_claims.best.get(key, (0, []))[1]
            held = [candidate for candidate in held if candidate.heading is heading]
            structure = heading.structure if heading.structure in held else held[0] if len(held) == 1 else None
        return identity(heading, structure)

    def _is_other_isomer(self, name: str, heading: Heading) -> bool:
        """Whether an entry term has a stereo mark that the heading's structure is not known by."""
        if not STEREO_MARK.match(name) or heading.structure is None:
            return False
        return key_of(name) not in (key_of(known) for known, _ in self.names.get(heading.structure, ()))

    def _pair_headings(self) -> None:
        by_cid = {structure.cid: structure for structure in self.structures if structure.cid}
        for heading in self.headings:
            record = heading.record
            key = key_of(record.names[0])
            cid = next(iter(record.references), "")
            structure = self._structure_claims.sole(key, Rank.PUBCHEM_TITLE if len(key) > 3 else Rank.TITLE)
            if structure is None and is_plural(record.names[0]):
                continue  # A class has no structure, whichever of its members PubChem refers to it.
            referred = by_cid.get(cid)
            if referred and not (structure and structure.is_specific):
                structure = referred
            if structure is None and len(key) > 4:
                structure = None if cid else self._structure_claims.sole(key, Rank.EARLY_SYNONYM)
                structure = structure or self._titled_by_entry_term(heading)
            if cid and cid not in by_cid and not (structure and structure.cid):
                structure = by_cid[cid] = structure or Structure()
                structure.cid = cid
            heading.structure = None if structure and _are_isomers(heading, structure) else structure

    def _titled_by_entry_term(self, heading: Heading) -> Structure | None:
        keys = [key for key in map(key_of, heading.record.names[1:]) if len(key) > 6]
        found = {self._structure_claims.sole(key, Rank.PUBCHEM_TITLE) for key in keys} - {None}
        return found.pop() if len(found) == 1 else None

    def _give_headings(self) -> None:
        """Give each structure the heading that covers it, from the surest evidence to the least sure."""
        owners = {heading.structure: heading for heading in reversed(self.headings)}
        referrers = {cid: heading for heading in self.headings for cid in heading.record.references}
        for structure in self.structures:
            titles = _titles(structure)
            candidates = chain(
                (self._heading_claims.sole(key_of(title)) for title in titles),
                (self._heading_claims.sole(key_of(variant)) for title in titles for variant, _ in variants(title)),
                (owners.get(structure), referrers.get(structure.cid)),
                self._headings_of_synonyms(structure),
            )
            fitting = (heading for heading in candidates if heading and not _are_isomers(heading, structure))
            structure.heading = next(fitting, None)
        for structure in self.structures:
            if not structure.heading:
                parents = (
                    self._structure_claims.sole(key_of(variant), Rank.SYNONYM)
                    for title in _titles(structure)
                    for variant, relation in variants(title)
                    if relation is not Relation.NUMBER
                )
                structure.heading = next((parent.heading for parent in parents if parent and parent.heading), None)
        for heading in self.headings:
            if heading.structure and not heading.structure.records:
                heading.structure.heading = heading

    def _headings_of_synonyms(self, structure: Structure) -> Iterator[Heading]:
        if any(map(STEREO_MARK.search, _titles(structure))):
            return
        for name, rank in self.names[structure]:
            if rank <= Rank.EARLY_SYNONYM and len(name) > 5 and not name.endswith("s"):
                heading = self._heading_claims.sole(key_of(name), Rank.ENTRY_TERM)
                if heading and _may_be_alike(structure, heading.structure):
                    yield heading


def _titles(structure: Structure) -> list[str]:
    records = (record for source in _BEST_NAMERS for record in structure.named_by(source))
    return [plain(record.names[0]) for record in records if len(record.names[0]) > 3]


def _are_isomers(heading: Heading, structure: Structure) -> bool:
    """PubChem has one CID for several isomers where it records no stereo, and its cross-references mix them."""
    return any(are_isomers(heading.record.names[0].lower(), title.lower()) for title in _titles(structure)[:1])


def _may_be_alike(structure: Structure, other: Structure | None) -> bool:
    return not (other and other.inchikey and structure.inchikey) or other.inchikey[:14] == structure.inchikey[:14]


def identity(heading: Heading | None, structure: Structure | None) -> Identity:
    ids = [heading.record.id] if heading else []
    names = [heading.record.names[0]] if heading else []
    if structure is None:
        return Identity(tuple(ids), names[0])
    ids += [structure.cid] if structure.cid else []
    ids += [record.id for record in structure.named_by("chebi")]
    titles = [record.names[0] for source in _BEST_NAMERS for record in structure.named_by(source)]
    if heading and heading.structure is structure:
        # A descriptor has the usual name; a supplementary record often has a systematic one.
        titles.insert(0 if heading.record.id[5] == "D" else len(titles) - len(structure.named_by("pubchem")), names[0])
    name = min(titles or names, key=lambda title: len(title) > 40 or _SCREENING_CODE.fullmatch(title) is not None)
    smiles = next((record.smiles for record in structure.records if record.smiles), None)
    return Identity(tuple(ids), name, structure.inchikey or None, smiles)
