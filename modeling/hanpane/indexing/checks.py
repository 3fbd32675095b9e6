"""Checking each record's structure against itself, with RDKit, and against its name, with OPSIN."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from hanpane.indexing.compositions import atoms_of
from hanpane.indexing.drawings import as_salt, is_in_pieces, redrawn
from hanpane.indexing.kinds import ELEMENT_SMILES, Kinds, is_family
from hanpane.indexing.readings import Readings, Verdict, has_locant, is_charged
from hanpane.indexing.records import CURATED, Compound, key_of
from hanpane.linking.molecules import Molecule, parent_of
from hanpane.linking.variants import salt_parents

_NAMED_ION = re.compile(r"[+-]\)|ion\b", re.IGNORECASE)


def check_records(records: Sequence[Compound], readings: Readings, kinds: Kinds) -> Counter[str]:
    """Give each record a canonical structure, or take it away. Return how many lost theirs, by cause."""
    readings.read(record.names[0] for record in records if record.smiles)
    readings.read(name for record in records if record.inchikey and not record.smiles for name in record.names)
    witnesses = defaultdict(set)
    for record in records:
        # The FDA's table and the reagents' have their structures from the others, or from OPSIN.
        if record.inchikey and record.source not in ("unii", "reagent"):
            witnesses[key_of(record.names[0]), record.inchikey[:14]].add(record.source)
    lost: Counter[str] = Counter()
    for record in records:
        title = key_of(record.names[0])
        molecule = readings.describe(record.smiles) if record.smiles else _spelt_out(record, readings)
        if title in ELEMENT_SMILES and (molecule or record.inchikey or record.source != "chebi"):
            element = readings.describe(ELEMENT_SMILES[title])
            if element and record.inchikey not in ("", element.inchikey):
                lost["an element's name on its hydride or ion"] += 1
                _disown(record)
            _give(record, element)
        elif cause := _fault(record, molecule) or _misnomer(
            record, molecule, len(witnesses[title, record.inchikey[:14]]) > 1, readings, kinds
        ):
            lost[cause] += 1
            _disown(record)
        elif molecule and _is_misdrawn(record, molecule := redrawn(molecule)):
            mended = _mended(record, molecule, readings)
            lost["a salt or complex in loose pieces"] += not mended
            cas = record.cas
            _disown(record)
            _give(record, mended)
            record.cas = cas
        elif molecule:
            _give(record, molecule)
        else:
            record.smiles = record.formula = ""
    for record in _salts_of_other_bases(records):
        lost["a salt's base against the base's own record"] += 1
        _disown(record)
    return +lost


def _salts_of_other_bases(records: Sequence[Compound]) -> Iterator[Compound]:
    """The FDA's salts whose structure, which OPSIN read from another name, is not that of the drug in their title."""
    skeletons = defaultdict(set)
    for record in records:
        if record.source in CURATED and record.smiles and "." not in record.smiles and "+" not in record.formula:
            skeletons[key_of(record.names[0])].add(record.inchikey[:14])
    for record in records:
        if record.source == "unii" and "." in record.smiles:
            *_, base = "", *salt_parents(record.names[0])
            if (known := skeletons.get(key_of(base))) and (parent := parent_of(record.smiles)):
                yield from [record] if parent.inchikey[:14] not in known else []


def _spelt_out(record: Compound, readings: Readings) -> Molecule | None:
    """OPSIN's reading of a name, for a record that has only an InChIKey, where the two agree."""
    read = map(readings.molecule, record.names if record.inchikey else ())
    return next((molecule for molecule in read if molecule and molecule.inchikey == record.inchikey), None)


def _is_misdrawn(record: Compound, molecule: Molecule) -> bool:
    is_unbalanced = "." in molecule.smiles and is_charged(molecule) and not _NAMED_ION.search(record.names[0])
    return is_unbalanced or is_in_pieces(molecule)


def _mended(record: Compound, molecule: Molecule, readings: Readings) -> Molecule | None:
    """What the record's name spells out, or else the salt. PubChem's loose atoms say nothing of their number."""
    title = record.names[0]
    read = readings.molecule(title) if readings.verdict(title, molecule) is not Verdict.CONFLICT else None
    candidates = (read, None if record.source == "pubchem" else as_salt(molecule))
    return next((found for found in candidates if found and not is_charged(found) and not is_in_pieces(found)), None)


def _fault(record: Compound, molecule: Molecule | None) -> str:
    if not molecule:
        # A SMILES with a star draws a class, and was never a molecule's.
        return "unreadable SMILES" if record.smiles and "*" not in record.smiles else ""
    if record.inchikey not in ("", molecule.inchikey):
        return "SMILES against InChIKey"
    stated = atoms_of(record.formula)
    return "SMILES against formula" if stated and stated != atoms_of(molecule.formula) else ""


def _misnomer(record: Compound, molecule: Molecule | None, is_confirmed: bool, readings: Readings, kinds: Kinds) -> str:
    title = record.names[0]
    verdict = readings.verdict(title, molecule)
    if not (molecule or record.inchikey or record.references) or (verdict is Verdict.SAME and not is_family(title)):
        return ""
    if kinds.is_polymer(title) or (kinds.is_filed_as_polymer(title) and not (record.source == "chebi" and molecule)):
        return "a polymer's name on a molecule"
    if molecule and record.source != "chebi" and kinds.is_wider(title, molecule, verdict):
        return "a name of several compounds on one"
    if is_confirmed or (record.source in CURATED and not has_locant(title)):
        return ""
    if verdict is Verdict.CONFLICT:
        return "structure against name"
    return "a class's name on a molecule" if verdict is Verdict.UNREAD and kinds.is_class(title) else ""


def _give(record: Compound, molecule: Molecule | None) -> None:
    record.smiles, record.inchikey, record.formula = molecule or ("", "", "")


def _disown(record: Compound) -> None:
    """A CID stands for a structure, so it goes too, and with it the synonyms that PubChem gathered by structure."""
    _give(record, None)
    record.references = []
    if record.source == "pubchem":
        record.id, record.cas, record.names = "", "", record.names[:1]
