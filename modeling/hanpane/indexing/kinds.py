"""Names that sources hang on the wrong kind of thing: those of elements, polymers, classes and sets of isomers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from hanpane.indexing.readings import Verdict, has_locant
from hanpane.indexing.records import Compound, key_of
from hanpane.indexing.sieve import unmarked
from hanpane.linking.elements import ELEMENTS
from hanpane.linking.molecules import Molecule
from hanpane.linking.plurals import is_plural, singular

_DIATOMIC = {"H": "[H][H]", "N": "N#N", "O": "O=O", "F": "FF", "Cl": "ClCl", "Br": "BrBr", "I": "II"}
# The SMILES that each element's name means.
ELEMENT_SMILES = {name: _DIATOMIC.get(symbol, f"[{symbol}]") for symbol, name in ELEMENTS.items()}

_POLYMER = re.compile(
    r"\bpoly[ (\[-]|polymer|oligomer|macromolecule|\)n\b|\bp[ep]g[ -]\d|(?:eth|ynol)-\d+\b|\bresin\b"
    r"|\bpoly[a-z]*?(?:yl|oxy|oxa|acr|sorb|glyc|silo|phosph|sulf|amid|imid|amin|ester|ether|ureth|sacch|lact|quat)",
    re.IGNORECASE,
)
_CLASS_NOUN = re.compile(r"(\S+) (?:dye|pigment|compound|derivative|antibiotic|alkaloid|polymer|macromolecule)")
_COMPOUND_ENDING = re.compile(r"(?:[a-z]{3}(?:[ai]te|ide|ine?|ol|[aeoy]ne|ose|oid|er)|acid)$")
_COUNTED_PART = re.compile(
    r"(?:di|tri|tetra|penta|hexa)(?:methylene|acetate|sulf(?:ide|ate)|(?:chlor|brom|fluor|iod|ox)ide)", re.IGNORECASE
)
_RACEMIC = re.compile(r"±|\(\+/?-\)|\b(?:dl|rac)-|racemic|\(\d*(?:rs|sr)\b", re.IGNORECASE)
_PLACED = re.compile(r"\d-|^[omp]-")
_LONGEST_UNPLACED = 32


class Kinds:
    def __init__(self, records: Sequence[Compound]) -> None:
        self._titles = {key_of(record.names[0]) for record in records if record.smiles}
        self._polymers: set[str] = set()
        self._classes: set[str] = set()
        self._unplaced = _unplaced_names(records)
        for record in records:
            if record.is_polymer:
                self._polymers.update(key_of(form) for name in record.names for form in (name, singular(name)))
            elif record.source in ("chebi", "unii") and not record.inchikey and self.is_polymer(record.names[0]):
                # Trade names with a grade: Tween 80.
                self._polymers.update(key_of(name) for name in record.names + record.brands if name[-1].isdigit())
            if record.id.startswith("MESH:D") and record.kind == "chemical" and is_plural(record.names[0]):
                self._classes.update(key_of(singular(name)) for name in record.names if is_plural(name))
            elif record.source == "chebi" and not record.inchikey and not record.references:
                plurals = [singular(name) for name in record.names if is_plural(name)]
                noun = _CLASS_NOUN.fullmatch(record.names[0])
                self._classes.update(map(key_of, [*plurals, noun[1]] if noun else plurals))

    def is_polymer(self, name: str) -> bool:
        """By its form alone. "Polydatin" and "polymyxin B" are none."""
        first = name.lower().partition(" ")[0]
        return bool(_POLYMER.search(name)) or (first.startswith("poly") and key_of(first[4:]) in self._titles)

    def is_filed_as_polymer(self, name: str) -> bool:
        """MeSH files a few small molecules there too, such as methyl methacrylate and the cyclodextrins."""
        return key_of(name) in self._polymers

    def is_class(self, name: str) -> bool:
        """Whether this is the singular of a class's name. "Ketone" is, but so is "phenol"."""
        return key_of(name) in self._classes

    def leaves_isomer_open(self, name: str, verdict: Verdict) -> bool:
        """Whether the name is that of several known isomers without their locants: "cresol", "butanediol"."""
        return verdict is Verdict.AMBIGUOUS and not has_locant(name) and unmarked(name.lower()) in self._unplaced

    def is_wider(self, name: str, molecule: Molecule, verdict: Verdict) -> bool:
        """Whether a name covers more than this molecule: its family, its other isomers, or its mirror image."""
        is_racemate = "@" in molecule.smiles and _RACEMIC.search(name) is not None
        return is_racemate or is_family(name) or self.leaves_isomer_open(name, verdict)


def is_family(name: str) -> bool:
    """Whether this is the plural of a compound's name, or a counted part of one: "catechins", "triacetate"."""
    end = name[-8:].lower()
    stem = singular(end)
    return bool((stem != end and _COMPOUND_ENDING.search(stem)) or _COUNTED_PART.fullmatch(name))


def _unplaced_names(records: Sequence[Compound]) -> set[str]:
    """Usage has settled some on one isomer, and then curators give them to it: "methyltestosterone", "dioxane"."""
    skeletons = defaultdict(set)
    settled: set[str] = set()
    for record in records:
        title = record.names[0].lower()
        if record.id.startswith("MESH:D") and record.kind == "chemical" and not is_plural(title):
            settled.update(name.lower() for name in record.names)
        elif record.inchikey:
            if record.source in ("chebi", "reagent") or (record.source == "drugbank" and record.references):
                settled.add(title)
            for name in record.names[:4]:
                if len(name) <= _LONGEST_UNPLACED and _PLACED.search(name):
                    skeletons[unmarked(name.lower())].add(record.inchikey[:14])
    unplaced = {name for name, isomers in skeletons.items() if len(isomers) > 1}
    return unplaced - {name.replace(" ", "") for name in settled}
