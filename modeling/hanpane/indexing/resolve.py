"""Deciding, for every name in the sources, which heading and which structure it means."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from hanpane.documents import Identity
from hanpane.indexing.audit import Audit
from hanpane.indexing.checks import check_records
from hanpane.indexing.hydrates import move_dry_names
from hanpane.indexing.join import Heading, Structure, join_structures
from hanpane.indexing.kinds import Kinds
from hanpane.indexing.ranks import Claims, Offer, Rank, heading_names
from hanpane.indexing.readings import Readings, Verdict, has_locant, is_charged
from hanpane.indexing.records import CURATED, Compound, cas_number, key_of
from hanpane.indexing.sieve import STEREO_MARK, are_isomers
from hanpane.indexing.titles import preferred_name
from hanpane.linking.keys import plain
from hanpane.linking.molecules import parent_of
from hanpane.linking.plurals import is_plural
from hanpane.linking.variants import Relation, salt_parents, variants

_PLANT_PART = re.compile(r" (?:leaf|root|seed|flower|fruit|bark|pollen|whole|top)$", re.IGNORECASE)
_ANOMER = re.compile(r"(?:alpha|beta)-[DL]-")


class Resolver:
    """The joined sources."""

    def __init__(self, records: Sequence[Compound]) -> None:
        self._readings, self._kinds = Readings(), Kinds(records)
        substances = [record for record in records if record.source != "mesh"]
        self.lost = check_records(substances, self._readings, self._kinds)
        self.structures = join_structures(substances, self._readings)
        self.by_inchikey: dict[str, Structure] = {}
        for structure in filter(lambda structure: structure.inchikey, self.structures):
            self.by_inchikey.setdefault(structure.inchikey, structure)
        self._give_parents(self.structures)
        self.names = Audit(records, self._readings, self._kinds).names(self.structures)
        self._dry_keys = move_dry_names(self.names, self.by_inchikey, self._readings)
        self._give_parents([*self.names][len(self.structures) :])
        self.structures = [*self.names]
        self.headings = [Heading(record) for record in records if record.source == "mesh" and record.kind != "other"]
        self._structure_claims: Claims[Structure] = Claims()
        self._heading_claims: Claims[Heading] = Claims()
        for structure, offers in self.names.items():
            for offer in offers:
                self._structure_claims.add(key_of(offer.name), offer, structure)
        for heading in self.headings:
            for offer in heading_names(heading):
                self._heading_claims.add(key_of(offer.name), offer, heading)
        self._identities: dict[tuple[Heading | None, Structure | None], Identity] = {}
        self._pair_headings()
        self._give_headings()

    def claims(self) -> Iterator[tuple[Offer, Identity]]:
        """Give every name on offer, with what it would mean."""
        self._readings.read(name for heading in self.headings if heading.structure for name in heading.record.names)
        for heading in self.headings:
            for offer in heading_names(heading):
                structure = self._under_heading(offer, heading)
                molecule = structure.molecule if structure else None
                verdict = self._readings.verdict(offer.name, molecule)
                if not molecule or not self._kinds.is_wider(offer.name, molecule, verdict):
                    yield offer, self._identity(heading, structure)
                elif offer.rank is Rank.HEADING or not self._kinds.leaves_isomer_open(offer.name, verdict):
                    yield offer, self._identity(heading, None)
        for structure, offers in self.names.items():
            found = self.identity(structure)
            # The FDA and DrugBank also list plants, tissues and foods.
            is_natural = all(id.startswith("UNII:") for id in found.ids) or _PLANT_PART.search(found.name)
            if found.inchikey or not is_natural:
                for offer in offers:
                    is_own = offer.source in CURATED and offer.rank is Rank.TITLE
                    exact = None if is_own else self._spelt_out(offer.name)
                    yield offer, self.identity(exact) if exact and exact.inchikey != found.inchikey else found

    def identity(self, structure: Structure) -> Identity:
        return self._identity(structure.heading, structure)

    def element(self, name: str, smiles: str) -> Identity | None:
        """The element as this SMILES draws it, under its heading, if the sources have either."""
        molecule, heading = self._readings.describe(smiles), self._heading_claims.sole(key_of(name), Rank.ENTRY_TERM)
        titled = self._structure_claims.sole(key_of(name), Rank.PUBCHEM_TITLE)
        if not molecule or not (heading or titled):
            return None
        structure = titled if titled and titled.molecule == molecule else self.by_inchikey.get(molecule.inchikey)
        found = self._identity(heading, structure or Structure(molecule.inchikey, molecule))
        return found._replace(name=found.name or name)

    def owners(self) -> Iterator[tuple[str, Identity]]:
        """Give each id with the identity that it names, where others may only be filed under it."""
        for structure in self.structures:
            found = self.identity(structure)
            yield from ((id, found) for id in found.ids[len(found.mesh) :])
        yield from ((heading.record.id, self._identity(heading, heading.structure)) for heading in self.headings)

    def _give_parents(self, structures: Sequence[Structure]) -> None:
        for structure in structures:
            if (molecule := structure.molecule) and ("." in molecule.smiles or is_charged(molecule)):
                parent = parent_of(molecule.smiles)
                structure.parent = self.by_inchikey.get(parent.inchikey) if parent else None

    def _spelt_out(self, name: str) -> Structure | None:
        """The structure that a systematic name spells out, if a source has it."""
        read = self._readings.molecule(name) if has_locant(name) else None
        return self.by_inchikey.get(read.inchikey) if read and not is_charged(read) else None

    def _under_heading(self, offer: Offer, heading: Heading) -> Structure | None:
        """The structure that one of a heading's names means."""
        name, key, own = offer.name, key_of(offer.name), heading.structure
        if offer.rank is Rank.HEADING:
            return own
        if heading.record.is_polymer and not own:
            return None
        # An entry term such as "L-alanine" may be another source's title for a more exact structure.
        titled = self._structure_claims.sole(key, Rank.PUBCHEM_TITLE)
        if offer.rank is not Rank.ENTRY_TERM:
            held = [rival for rival in self._structure_claims.rivals(key) if rival.heading is heading]
            return titled or (own if own in held else held[0] if len(held) == 1 else None)
        if titled and titled.is_specific and (titled.heading is heading or key in self._dry_keys) and len(key) > 4:
            return titled
        if own is None or own in self._structure_claims.rivals(key):
            return own
        verdict = self._readings.verdict(name, own.molecule)
        is_other = verdict in (Verdict.CONFLICT, Verdict.FINER) and (has_locant(name) or _ANOMER.search(name))
        is_salt = any(salt_parents(name)) and own.molecule is not None and "." not in own.molecule.smiles
        if is_other or is_salt or (STEREO_MARK.match(name) and verdict not in (Verdict.SAME, Verdict.FITS)):
            listed = self._structure_claims.sole(key)
            return listed if listed and listed.heading is heading else None
        return own

    def _pair_headings(self) -> None:
        by_id = {id: structure for structure in self.structures for id in _own_ids(structure)}
        by_id |= {record.id: structure for structure in self.structures for record in structure.records if record.id}
        self._readings.read(heading.record.names[0] for heading in self.headings if self.by_inchikey)
        namesakes = {heading: self._namesake(heading) for heading in self.headings}
        taken = set(namesakes.values())
        for heading, structure in namesakes.items():
            record, name = heading.record, heading.record.names[0]
            key = key_of(name)
            is_polymer = (record.is_polymer or self._kinds.is_polymer(name)) and not self._readings.molecule(name)
            if is_polymer or is_plural(name):
                # A class or polymer has no structure, whichever of its members is referred to it.
                heading.structure = structure
                continue
            cid = next((id for id in record.references if id.startswith("CID:")), "")
            if not (structure and structure.is_specific):
                candidates = chain(
                    (self._spelt_out(name), by_id.get(cid)),
                    (self._structure_claims.sole(key, Rank.EARLY_SYNONYM) if len(key) > 4 else None,),
                    (by_id.get(id) for id in record.references if not id.startswith("CID:")),
                    (self._titled_by_entry_term(heading) if len(key) > 4 else None,),
                )
                fitting = (found for found in candidates if found and self._fits(heading, found, found in taken))
                structure = next(fitting, structure)
            # A descriptor that no source can draw, such as "Coal", is no compound, whatever PubChem refers to it.
            is_compound = record.id[5] == "C" or (structure and structure.is_specific)
            if cid and is_compound and cid not in by_id and not (structure and structure.cid):
                structure = by_id[cid] = structure or Structure()
                structure.cid = cid
            heading.structure = None if structure and _are_isomers(heading, structure) else structure

    def _namesake(self, heading: Heading) -> Structure | None:
        key = key_of(heading.record.names[0])
        return self._structure_claims.sole(key, Rank.PUBCHEM_TITLE if len(key) > 3 else Rank.TITLE)

    def _fits(self, heading: Heading, structure: Structure, is_taken: bool) -> bool:
        """Whether a heading's own name allows a structure that only a cross-reference or a synonym gives it."""
        name = heading.record.names[0]
        verdict = self._readings.verdict(name, structure.molecule)
        # MeSH has one record for a compound, so "paraform" is not formaldehyde, which has its own.
        is_another = is_taken and heading.record.id[5] == "C" and verdict not in (Verdict.SAME, Verdict.FITS)
        if is_another or not structure.is_specific or self._kinds.leaves_isomer_open(name, verdict):
            return False
        if _are_isomers(heading, structure) or (verdict in (Verdict.CONFLICT, Verdict.FINER) and has_locant(name)):
            return False
        # The descriptor "Bromosuccinimide" says which isomer it is in an entry term.
        names = heading.record.names if heading.record.id[5] == "D" and verdict is Verdict.AMBIGUOUS else [name]
        is_listed = any(structure in self._structure_claims.rivals(key_of(name)) for name in names)
        return is_listed or verdict not in (Verdict.CONFLICT, Verdict.AMBIGUOUS)

    def _titled_by_entry_term(self, heading: Heading) -> Structure | None:
        keys = [key for key in map(key_of, heading.record.names[1:]) if len(key) > 6]
        found = {self._structure_claims.sole(key, Rank.PUBCHEM_TITLE) for key in keys} - {None}
        return found.pop() if len(found) == 1 else None

    def _give_headings(self) -> None:
        """Give each structure the heading that covers it, from the surest evidence to the least sure."""
        owners = {heading.structure: heading for heading in reversed(self.headings)}
        referrers = {id: heading for heading in self.headings for id in heading.record.references}
        for structure in self.structures:
            titles = _titles(structure)
            candidates = chain(
                (self._heading_claims.sole(key_of(title)) for title in titles),
                (self._heading_claims.sole(key_of(variant)) for title in titles for variant, _ in variants(title)),
                (owners.get(structure), referrers.get(structure.cid)),
                self._headings_of_synonyms(structure),
            )
            structure.heading = next(
                (heading for heading in candidates if heading and self._covers(heading, structure)), None
            )
        for structure in self.structures:
            if not structure.heading and structure.parent:
                structure.heading = structure.parent.heading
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

    def _covers(self, heading: Heading, structure: Structure) -> bool:
        """PubChem refers a monomer to its polymer's heading."""
        is_monomer = structure.molecule and heading.structure is not structure
        is_monomer = is_monomer and self._kinds.is_polymer(heading.record.names[0])
        return not is_monomer and not _are_isomers(heading, structure)

    def _headings_of_synonyms(self, structure: Structure) -> Iterator[Heading]:
        if any(map(STEREO_MARK.search, _titles(structure))):
            return
        for name, rank, *_ in self.names[structure]:
            if rank <= Rank.EARLY_SYNONYM and len(name) > 5 and not name.endswith("s"):
                heading = self._heading_claims.sole(key_of(name), Rank.ENTRY_TERM)
                if heading and _may_be_alike(structure, heading.structure):
                    yield heading

    def _identity(self, heading: Heading | None, structure: Structure | None) -> Identity:
        if (heading, structure) not in self._identities:
            ids = [heading.record.id] if heading else []
            if structure:
                ids += [id for id in _own_ids(structure) if not id.startswith("CAS:")]
                numbers = (id for id in _own_ids(structure) if id.startswith("CAS:"))
                ids += [id for id in numbers if self._structure_claims.sole(key_of(id[4:])) is structure][:1]
            smiles, _, formula = (structure and structure.molecule) or (None, None, None)
            inchikey = (structure.inchikey if structure else "") or None
            found = Identity(tuple(ids), preferred_name(heading, structure), inchikey, smiles, formula)
            self._identities[heading, structure] = found
        return self._identities[heading, structure]


def _titles(structure: Structure) -> list[str]:
    return [plain(title) for title in structure.titles if len(title) > 3]


def _are_isomers(heading: Heading, structure: Structure) -> bool:
    """PubChem has one CID for several isomers where it records no stereo, and its cross-references mix them."""
    return any(are_isomers(heading.record.names[0].lower(), title.lower()) for title in _titles(structure)[:1])


def _may_be_alike(structure: Structure, other: Structure | None) -> bool:
    return not (other and other.inchikey and structure.inchikey) or other.inchikey[:14] == structure.inchikey[:14]


def _own_ids(structure: Structure) -> list[str]:
    """PubChem's id, then ChEBI's, DrugBank's, the FDA's and the EPA's, then CAS numbers."""
    records = [record for source in ("chebi", "drugbank", "unii", "dsstox") for record in structure.named_by(source)]
    numbers = [record.cas for record in records + structure.named_by("pubchem") if cas_number(record.cas)]
    return [*filter(None, [structure.cid]), *(record.id for record in records), *(f"CAS:{cas}" for cas in numbers)]
