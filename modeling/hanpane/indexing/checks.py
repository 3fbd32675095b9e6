"""Checking each record's structure against itself, with RDKit, and against its name, with OPSIN."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from hanpane.indexing.compositions import atoms_of
from hanpane.indexing.kinds import ELEMENT_SMILES, Kinds
from hanpane.indexing.readings import Readings, Verdict, has_locant
from hanpane.indexing.records import CURATED, Compound, key_of
from hanpane.linking.molecules import Molecule


def check_records(records: Sequence[Compound], readings: Readings, kinds: Kinds) -> Counter[str]:
    """Give each record a canonical structure, or take it away. Return how many lost theirs, by cause."""
    readings.read(record.names[0] for record in records if record.smiles)
    witnesses = defaultdict(set)
    for record in records:
        # The FDA's table and the reagents' have their structures from the others, or from OPSIN.
        if record.inchikey and record.source not in ("unii", "reagent"):
            witnesses[key_of(record.names[0]), record.inchikey[:14]].add(record.source)
    lost: Counter[str] = Counter()
    for record in records:
        title = key_of(record.names[0])
        molecule = readings.describe(record.smiles) if record.smiles else None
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
        elif molecule:
            _give(record, molecule)
        else:
            record.smiles = record.formula = ""
    return lost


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
    if not (molecule or record.inchikey or record.references) or verdict is Verdict.SAME:
        return ""
    if kinds.is_polymer(title) or (kinds.is_filed_as_polymer(title) and not (record.source == "chebi" and molecule)):
        return "a polymer's name on a molecule"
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
