"""Names that sources hang on the wrong kind of thing: those of elements, of polymers and of classes."""

import re
from collections.abc import Sequence

from hanpane.indexing.records import Compound, key_of
from hanpane.linking.elements import ELEMENTS
from hanpane.linking.plurals import is_plural, singular

_DIATOMIC = {"H": "[H][H]", "N": "N#N", "O": "O=O", "F": "FF", "Cl": "ClCl", "Br": "BrBr", "I": "II"}
# The SMILES that each element's name means.
ELEMENT_SMILES = {name: _DIATOMIC.get(symbol, f"[{symbol}]") for symbol, name in ELEMENTS.items()}

_POLYMER = re.compile(
    r"\bpoly[ -]?[(\[]|\bpoly-|polymer|oligomer|macromolecule|\)n\b|\bp[ep]g[ -]\d|(?:eth|ynol)-\d+\b|\bresin\b"
    r"|\bpoly[a-z]*?(?:yl|oxy|oxa|acr|sorb|glyc|silo|phosph|sulf|amid|imid|amin|ester|ether|ureth|sacch|lact|quat)",
    re.IGNORECASE,
)
_CLASS_NOUN = re.compile(r"(\S+) (?:dye|pigment|compound|derivative|antibiotic|alkaloid|polymer|macromolecule)")


class Kinds:
    def __init__(self, records: Sequence[Compound]) -> None:
        self._titles = {key_of(record.names[0]) for record in records if record.smiles}
        self._polymers: set[str] = set()
        self._classes: set[str] = set()
        for record in records:
            if record.is_polymer:
                self._polymers.update(key_of(form) for name in record.names for form in (name, singular(name)))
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
