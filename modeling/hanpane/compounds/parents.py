"""The compound that a salt, ion or hydrate is a form of."""

from collections.abc import Iterable
from functools import lru_cache

from hanpane.documents import Identity
from hanpane.linking.identifiers import find_identifiers, find_inchikey
from hanpane.linking.linker import Linker
from hanpane.linking.variants import salt_parents

_CACHED = 1 << 16


class Parents:
    """Asks the index first, and otherwise takes the structure apart."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._of_structure = lru_cache(_CACHED)(self._find)

    def of(self, identity: Identity) -> Identity | None:
        """None if the compound is its own parent. Without a structure, its name must say whose salt it is."""
        smiles, inchikey = identity.smiles, identity.inchikey or ""
        if not (inchikey or smiles):
            named = map(self._linker.lookup, reversed([*salt_parents(identity.name)]))
            return next((parent for parent in named if parent and parent.smiles), None)
        # An InChIKey ends in N unless protons were added or taken.
        if smiles and "." not in smiles and inchikey.endswith("N"):
            return None
        if (parent := self._of_structure(inchikey, smiles)) and not parent.name:
            return parent._replace(name=[f"parent of {identity.name}", *salt_parents(identity.name)][-1])
        return parent

    def of_headings(self, mesh_ids: Iterable[str]) -> dict[str, Identity]:
        """The parent compound under each MeSH heading."""
        found = find_identifiers(self._linker, mesh_ids)
        return {id: self.of(identity) or identity for id, identity in found.items()}

    def _find(self, inchikey: str, smiles: str | None) -> Identity | None:
        listed = next(filter(None, (store.parent_of(inchikey) for store in self._linker.stores)), None)
        if listed or not smiles:
            return listed
        from hanpane.linking.molecules import parent_of

        if not (molecule := parent_of(smiles)):
            return None
        known = find_inchikey(self._linker, molecule.inchikey) or Identity((), "")
        return known._replace(**molecule._asdict())
