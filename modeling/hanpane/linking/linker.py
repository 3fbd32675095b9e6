"""Giving mentions their identifiers."""

from collections.abc import Iterable
from functools import lru_cache
from os import PathLike
from pathlib import Path

from hanpane.documents import Document, Identity
from hanpane.linking.context import identify_names
from hanpane.linking.formulas import formula_key
from hanpane.linking.keys import LONGEST_NAME, filing_keys, name_key, plain
from hanpane.linking.store import AMBIGUOUS, BUNDLED_INDEX, Store
from hanpane.linking.variants import Relation, variants

_CACHED_NAMES = 16_384


class Linker:
    """Looks names up in an index that `hanpane index` wrote, or in the bundled one."""

    def __init__(self, index_folder: str | PathLike[str] | None = None) -> None:
        self.stores = [Store(BUNDLED_INDEX if index_folder is None else Path(index_folder))]
        if self.stores[0].manifest.get("with_bundled"):
            self.stores.append(Store(BUNDLED_INDEX))
        self._cached_search = lru_cache(_CACHED_NAMES)(self._search)

    def lookup(self, name: str) -> Identity | None:
        """Say which compound a name is, or None if it is unknown or ambiguous."""
        return self._cached_search(name) if len(name) <= LONGEST_NAME else None

    def is_current(self, mesh_id: str) -> bool:
        """Whether an id such as "MESH:D014508" is in the index's edition of MeSH, as a chemical or not."""
        return any(store.has_mesh_id(mesh_id) for store in self.stores)

    def link(self, document: Document, definitions: Iterable[tuple[str, str]] = ()) -> None:
        """Fill in each mention's identity. `definitions` are the document's (short form, long form) pairs."""
        identities = identify_names(document, definitions, self.lookup)
        for mention in document.mentions:
            mention.identify(identities[mention.text])

    def _search(self, name: str) -> Identity | None:
        name = plain(name)
        filed = self._filed(name)
        if filed is not None and filed is not AMBIGUOUS:
            return filed
        for variant, relation in variants(name):
            # Rival structures may still have one parent: D- and L-glutamate are both Glutamic Acid to MeSH.
            if filed is None or relation is Relation.PARENT:
                related = self._filed(variant)
                if related and related is not AMBIGUOUS and (found := _carried_over(related, variant, relation)):
                    return found
        return None

    def _filed(self, name: str) -> Identity | None:
        keys = filing_keys(name)
        if len(name) < 20 and name[:1].isupper() and (formula := formula_key(name)):
            # After the key that keeps letter case, and before the one that cannot tell CoCl2 from COCl2.
            keys.insert(int(keys[0][0] == "="), formula)
        for store in self.stores:
            for key in keys:
                if found := store.get(key):
                    return found
        return None


def _carried_over(related: Identity, variant: str, relation: Relation) -> Identity | None:
    """The part of a variant's identity that holds for the name too."""
    if relation is Relation.SAME:
        return related
    if relation is Relation.NUMBER:
        if not related.is_specific:
            return related
        # "bisphenols" is not the one compound that some source calls "bisphenol".
        if name_key(variant) != name_key(plain(related.name)):
            return None
    return Identity(related.mesh, related.name) if related.mesh else None
