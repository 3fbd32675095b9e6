"""Giving names and mentions their identities."""

import re
from collections.abc import Iterable
from functools import lru_cache
from os import PathLike
from pathlib import Path

from hanpane.documents import Document, Identity
from hanpane.linking.context import identify_mentions
from hanpane.linking.keys import LONGEST_NAME, plain
from hanpane.linking.resolvers import resolve
from hanpane.linking.sources import Sources
from hanpane.linking.store import BUNDLED_INDEX, Doubt, Store

_CACHED_NAMES = 65_536
_NO_NAME = re.compile(
    # A character that could not be read may be a locant or a stereo mark, and a mathematical letter is no element.
    r"\ufffd|â€|^[\U0001d400-\U0001d7ff]$"
    # Either of two compounds, and a crystal's face.
    r"|\([Mm]eth\)|^[A-Z][a-z]? ?\(\d{3,4}\)$"
    # A link of a chain, and products of two or more carbons.
    r"|^(?:CH2|NH|CO|O)(?:CH2|NH)+$|^(?:CH2)+(?:CO|O)$|^NH2?\+$|^C\d\+$"
    # A metal's spin state, and the atoms around it.
    r"|\([HL]S\)$|^[A-Z][a-z]N[4-8]$"
    # A charge of zero, which would read as a count, and so many protons.
    r"|[₀-₉]⁰$|^[A-Z][²³]$|^\dH ?\(?\+"
    # In a complex, V or I after the metal is as often its oxidation state.
    r"|\[[A-Z][a-z](?:VI*|I+V?)[(\[]"
    # A family of solids, whose name the sources give to cyanogen.
    r"|^(?i:carbon nitride)$"
    # The first or the last word of a salt's name.
    r"|^(?i:(?:mono|di|tri|tetra)(?:sodium|potassium|calcium|lithium|ammonium)|(?:mono|di)[ -]?hydro\w+ide)$"
    # A variable with its value.
    r"|^[WXYZ] ?[=═]"
    # Some other paper's label.
    r"|^(?i:cpd|compound|example|intermediate)\.? ?\d{1,3}[a-z]?\)?$|^[A-Z]\d-\d$|^E?SI S\d"
)


class Linker:
    """Says which compound a name is, with an index that `hanpane index` wrote or with the bundled one."""

    def __init__(self, index_folder: str | PathLike[str] | None = None) -> None:
        self.stores = [Store(BUNDLED_INDEX if index_folder is None else Path(index_folder))]
        if self.stores[0].manifest.get("with_bundled"):
            self.stores.append(Store(BUNDLED_INDEX))
        self._sources = Sources(self.stores)
        self._cache: dict[str, Identity | None] = {}
        self._doubtful = lru_cache(_CACHED_NAMES)(lambda name: self._sources.doubtful(plain(name)))
        self.is_brand = lru_cache(_CACHED_NAMES)(self._sources.is_brand)

    def lookup(self, name: str) -> Identity | None:
        """Say which compound a name or formula is, or None if it is unknown or ambiguous."""
        return self._cache.get(name) or self.lookup_all([name])[name]

    def lookup_all(self, names: Iterable[str]) -> dict[str, Identity | None]:
        """As `lookup`, and faster for many systematic names."""
        if len(self._cache) > _CACHED_NAMES:
            self._cache = {}  # A new one, since other threads may be reading the old.
        cache = self._cache
        found: dict[str, Identity | None] = dict.fromkeys(names)
        new = []
        for name in found:
            if name in cache:
                found[name] = cache[name]
            elif len(name) <= LONGEST_NAME and not _NO_NAME.search(name):
                new.append(name)
        if new:
            found |= (resolved := resolve(new, self._sources))
            cache.update(resolved)
        return found

    def is_reagent(self, short: str) -> bool:
        """Whether chemists use a short form for a reagent, whatever else it may mean."""
        return Doubt.REAGENT in self._doubtful(short)

    def is_current(self, mesh_id: str) -> bool:
        """Whether an id such as "MESH:D014508" is in the index's edition of MeSH, as a chemical or not."""
        return any(store.has_mesh_id(mesh_id) for store in self.stores)

    def link(self, document: Document, definitions: Iterable[tuple[str, str]] = ()) -> None:
        """Fill in each mention's identity. `definitions` are the document's (short form, long form) pairs."""
        identify_mentions(document, definitions, self.lookup_all, self._doubtful)
