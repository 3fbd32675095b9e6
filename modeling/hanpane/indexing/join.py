"""Joining the sources' records into structures: one for each compound."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from hanpane.indexing.compositions import is_organic
from hanpane.indexing.drawings import RADICAL
from hanpane.indexing.readings import Readings, Verdict, has_locant, is_charged
from hanpane.indexing.records import Compound, key_of
from hanpane.indexing.sieve import ONE_CENTRE, STEREO_MARK, is_flat
from hanpane.linking.molecules import Molecule

# What a source's vote is worth when it gives a name as a record's own, the best namer first.
TITLE_VOTES = {"chebi": 25, "drugbank": 12, "dsstox": 10, "unii": 6, "pubchem": 5, "reagent": 4, "fda": 0}
# ChEBI gives a plain name to the class of all stereoisomers, where writers mean the usual one.
_FLAT_CHEBI_VOTE = 15
_SYNONYM_VOTE = 4
_SPELT_OUT_VOTE = 100
# The best drawing first. A SMILES that was rebuilt from an InChI can be an odd tautomer.
_DRAUGHTSMEN = ("pubchem", "dsstox", "reagent", "unii", "drugbank", "chebi", "fda")


@dataclass(slots=True, eq=False)
class Structure:
    """The records of one compound, or of one class. Those that hold an InChIKey hold this one."""

    inchikey: str = ""
    molecule: Molecule | None = None
    cid: str = ""
    records: list[Compound] = field(default_factory=list)
    heading: "Heading | None" = None
    parent: "Structure | None" = None

    @property
    def is_specific(self) -> bool:
        """Whether this is one compound, where a ChEBI entry alone may be a class."""
        return bool(self.cid or self.inchikey)

    @property
    def titles(self) -> list[str]:
        return [record.names[0] for source in TITLE_VOTES for record in self.named_by(source)]

    def named_by(self, source: str) -> list[Compound]:
        return [record for record in self.records if record.source == source]


@dataclass(slots=True, eq=False)
class Heading:
    """A MeSH record. It may cover several structures; `structure` is the one that its own name means."""

    record: Compound
    structure: Structure | None = None


def title_votes(title: str, structure: Structure, readings: Readings) -> int:
    """How strongly the sources and OPSIN say that a preferred name means this structure."""
    key, is_plain = key_of(title), is_flat(structure.inchikey)
    sources = {record.source for record in structure.records if key_of(record.names[0]) == key}
    votes = sum(_FLAT_CHEBI_VOTE if source == "chebi" and is_plain else TITLE_VOTES[source] for source in sources)
    if not is_plain and sources <= {"drugbank", "unii"} and key in _unmarked_enantiomers(structure):
        votes = min(votes, 1)
    read = readings.molecule(title)
    if read and read.inchikey == structure.inchikey and not is_charged(read) and (has_locant(title) or not is_plain):
        votes += _SPELT_OUT_VOTE
    return votes


def _unmarked_enantiomers(structure: Structure) -> set[str]:
    """DrugBank calls the (R) form that a crystal structure held plain "2-butanol", and the FDA's table follows it."""
    titles = (record.names[0] for record in structure.named_by("chebi"))
    return {key_of(title[mark.end() :]) for title in titles if (mark := ONE_CENTRE.match(title))}


def join_structures(records: Sequence[Compound], readings: Readings) -> list[Structure]:
    """Join checked records by InChIKey, then by name where the sources draw one compound differently, then by id."""
    by_inchikey = defaultdict(list)
    for record in sorted(records, key=lambda record: [*TITLE_VOTES].index(record.source)):
        by_inchikey[record.inchikey].append(record)
    undrawn = by_inchikey.pop("", [])
    structures = [structure for group in by_inchikey.values() for structure in _of_one_inchikey(group, readings)]
    drawn_cids = {record.id for record in records if record.source == "pubchem" and record.inchikey}
    _gather_namesakes(structures, readings)
    structures = [structure for structure in structures if structure.records]
    _give_cids(structures, drawn_cids)
    _add_undrawn(structures, undrawn, readings)
    _give_cids(structures, drawn_cids)
    return structures


def _of_one_inchikey(records: list[Compound], readings: Readings) -> list[Structure]:
    """The first is the one that the InChIKey means.

    An InChI cannot tell cisplatin from transplatin or diamond from graphite, so there ChEBI's entries stay apart.
    """
    inchikey = records[0].inchikey
    entries = [record for record in records if record.source == "chebi"]
    others = [record for record in records if record.source != "chebi"]
    if len(entries) > 1:
        known = [key_of(name) for place in range(3) for record in others for name in record.names[place : place + 1]]
        entries.sort(key=lambda entry: _unlikeness(entry, known))
    molecule = _best_drawing(records, readings)
    groups = [entries] if not entries or (molecule and is_organic(molecule)) else [[entry] for entry in entries]
    titled = {key_of(entry.names[0]): group for group in reversed(groups) for entry in group}
    for record in others:
        titled.get(key_of(record.names[0]), groups[0]).append(record)
    return [Structure(inchikey, molecule, _own_cid(group), group) for group in groups]


def _unlikeness(entry: Compound, known: list[str]) -> tuple[int, ...]:
    key = key_of(entry.names[0])
    is_special = key.endswith(("zwitterion", "(0)")) or not entry.references
    return known.index(key) if key in known else len(known), is_special, -len(entry.names)


def _own_cid(records: Iterable[Compound]) -> str:
    return next((record.id for record in records if record.id.startswith("CID:")), "")


def _best_drawing(records: list[Compound], readings: Readings) -> Molecule | None:
    drawn = [record for record in records if record.smiles]
    if not drawn:
        return None
    best = min(drawn, key=lambda record: (bool(RADICAL.search(record.smiles)), _DRAUGHTSMEN.index(record.source)))
    if best.source in ("drugbank", "chebi") or RADICAL.search(best.smiles):
        for read in map(readings.molecule, (record.names[0] for record in records)):
            if read and read.inchikey == best.inchikey:
                return read
    return Molecule(best.smiles, best.inchikey, best.formula)


def _gather_namesakes(structures: list[Structure], readings: Readings) -> None:
    """Move each record to the structure that most sources mean by its name.

    PubChem has "rapamycin" without stereo, and sources differ on a centre of vincristine or the water of a salt.
    """
    titled: defaultdict[str, dict[Structure, None]] = defaultdict(dict)
    listed: defaultdict[tuple[str, str], dict[Structure, set[str]]] = defaultdict(dict)
    for structure in structures:
        is_one_isomer = STEREO_MARK.search(structure.records[0].names[0])
        for record in structure.records:
            titled[key_of(record.names[0])][structure] = None
            if record.source != "pubchem" and not is_one_isomer:
                for name in filter(None, [*record.names[1:], record.cas]):
                    listed[key_of(name), structure.inchikey[:14]].setdefault(structure, set()).add(record.source)
    moves = []
    for structure in structures:
        for record in (record for record in structure.records if record.source != "chebi"):
            title, skeleton = record.names[0], structure.inchikey[:14]
            votes = dict.fromkeys([structure, *titled[key_of(title)]], 0)
            for name in (title, record.cas) if record.source == "pubchem" else (title,):
                for rival, sources in listed.get((key_of(name), skeleton), {}).items():
                    votes[rival] = votes.get(rival, 0) + _SYNONYM_VOTE * len(sources)
            rivals = [rival for rival in votes if rival is structure or _may_move(record, structure, rival, readings)]
            if len(rivals) > 1:
                best = max(rivals, key=lambda rival: votes[rival] + title_votes(title, rival, readings))
                moves += [(record, structure, best)] if best is not structure else []
    for record, structure, best in moves:
        structure.records.remove(record)
        best.records.append(replace(record, inchikey="", smiles="", formula="", references=[]))
        # The CID is still this structure's, and so are the systematic names.
        if record.source == "pubchem" and (names := list(filter(has_locant, record.names[1:]))):
            structure.records.append(replace(record, id="", names=names, cas=""))


def _may_move(record: Compound, structure: Structure, rival: Structure, readings: Readings) -> bool:
    ours, theirs = structure.molecule, rival.molecule
    if not theirs or rival.inchikey == structure.inchikey or (is_charged(theirs) and not (ours and is_charged(ours))):
        return False
    if readings.verdict(record.names[0], theirs) in (Verdict.FINER, Verdict.CONFLICT) and has_locant(record.names[0]):
        return False
    is_redrawn = ours is not None and ours.formula == theirs.formula and not is_organic(ours)
    # PubChem gathers synonyms by structure. The other sources' records are of a named substance.
    is_substance = record.source != "pubchem" and len(record.names[0]) > 5
    return is_substance or is_redrawn or structure.inchikey[:14] == rival.inchikey[:14]


def _give_cids(structures: list[Structure], drawn_cids: set[str]) -> None:
    """Take a CID from a cross-reference, unless it is known to be another structure's."""
    taken = drawn_cids | {structure.cid for structure in structures}
    offers = [
        (not record.verified, bool(structure.molecule and is_charged(structure.molecule)), cid, structure)
        for structure in structures
        for record in structure.records
        for cid in record.references[:1]
    ]
    for *_, cid, structure in sorted(offers, key=lambda offer: offer[:2]):
        if not structure.cid and cid not in taken:
            structure.cid = cid
            taken.add(cid)


def _add_undrawn(structures: list[Structure], records: list[Compound], readings: Readings) -> None:
    """File the records without a structure by an id or a name that they share with others, or else on their own."""
    by_id = {structure.cid: structure for structure in structures}
    titled = defaultdict(list)

    def note(record: Compound, structure: Structure) -> None:
        for id in (record.id, f"UNII:{record.unii}", *record.references[: not structure.inchikey]):
            by_id.setdefault(id, structure)
        titled[key_of(record.names[0])].append(structure)

    for structure in structures:
        for record in structure.records:
            note(record, structure)
    for record in sorted(records, key=lambda record: not record.verified):
        title, found = record.names[0], by_id.get(record.id) if record.id else None
        if namesakes := [] if found else titled.get(key_of(title)):
            found = max(namesakes, key=lambda namesake: title_votes(title, namesake, readings))
        # PubChem's normalisation lands several entries on one CID: "oxygen atom" on water, a polymer on its monomer.
        if not found and (referred := by_id.get(record.references[0]) if record.references else None):
            names = {key_of(name) for other in referred.records for name in other.names}
            found = referred if not referred.named_by("chebi") and (record.verified or key_of(title) in names) else None
        if not found:
            structures.append(found := Structure())
        found.records.append(record)
        found.cid = found.cid or _own_cid([record])
        note(record, found)
