"""The indexes that a linker asks, in order, as one."""

import re
from collections.abc import Callable, Mapping, Sequence

from hanpane.documents import Identity
from hanpane.linking.elements import NON_METALS
from hanpane.linking.keys import filing_keys
from hanpane.linking.store import AMBIGUOUS, Doubt, Store

# A writer who mixes the cases means them: GaBA is not GABA.
_ODD_CASE = re.compile(r"[A-Z][a-z][A-Z]")
_BINARY = re.compile(r"([A-Z][a-z]?)(\d*)([A-Z][a-z]?)(\d*)")
_ISOTOPE = re.compile(r"\[\d")
_NAMED_ELEMENT = re.compile(
    r"(?<!de)(?<!des)(?:(?P<S>sul(?:f|ph)(?:on|ate))|(?P<P>phosph(?:ate|onic|oric))|(?P<Cl>chloride)|(?P<Br>bromide))"
)


class Sources:
    def __init__(self, stores: Sequence[Store]) -> None:
        self._stores = stores

    def named(self, name: str) -> Identity | None:
        """What a plain name is filed as. An ambiguous one gives None."""
        if len(name) < 7 and _ODD_CASE.search(name):
            return self._first(lambda store: store.get(filing_keys(name)[0]))
        found = self._first(lambda store: store.by_name(name))
        return None if found and found.formula and _lacks_named_element(name, found.formula) else found

    def is_ambiguous(self, name: str) -> bool:
        return any(store.by_name(name) is AMBIGUOUS for store in self._stores)

    def is_brand(self, word: str) -> bool:
        return any(store.by_brand(word) for store in self._stores)

    def doubtful(self, name: str) -> dict[Doubt, Identity]:
        return next(filter(None, (store.by_doubtful_name(name) for store in self._stores)), {})

    def composed_of(self, atoms: Mapping[str, float], charge: int) -> Identity | None:
        found = self._first(lambda store: store.by_composition(atoms, charge))
        return found and self.one_drawing(found)

    def one_drawing(self, found: Identity) -> Identity:
        """Sources draw a metal's oxide or hydride with bonds or as ions, and each drawing has its own InChIKey."""
        if not (match := _BINARY.fullmatch(found.formula or "")) or not found.smiles or _ISOTOPE.search(found.smiles):
            return found
        parts = sorted([match.group(1, 2), match.group(3, 4)], key=lambda part: part[0] in NON_METALS)
        if parts[0][0] in NON_METALS or parts[1][0] not in NON_METALS - {"C"}:
            return found
        atoms = {symbol: int(count or 1) for symbol, count in parts}
        rivals = self.named("".join(map("".join, parts))), self._first(lambda store: store.by_composition(atoms, 0))
        drawn = (rival for rival in rivals if rival and rival.smiles and rival.formula == found.formula)
        return max(drawn, key=lambda rival: (bool(rival.mesh), len(rival.ids)), default=found)

    def with_structure(self, smiles: str, name: str, heading: Identity | None = None) -> Identity | None:
        """The index's identity for a structure, or else a new one under the given name.

        `heading` lends its ids, as those of a name that the index has without a structure.
        """
        from hanpane.linking.molecules import describe

        if not (molecule := describe(smiles)):
            return None
        known = self._first(lambda store: store.by_inchikey(molecule.inchikey))
        found = known if known and known.smiles else Identity(known.ids if known else (), name, **molecule._asdict())
        found = self.one_drawing(found)
        if heading and not found.ids:
            return found._replace(ids=heading.ids)
        if heading and heading.mesh and not found.mesh:
            return found._replace(ids=heading.mesh + found.ids)
        return found

    def _first(self, ask: Callable[[Store], Identity | None]) -> Identity | None:
        for store in self._stores:
            if found := ask(store):
                return None if found is AMBIGUOUS else _with_formula(found)
        return None


def _lacks_named_element(name: str, formula: str) -> bool:
    """Whether a source has filed a name under some other compound."""
    return any(not re.search(f"{match.lastgroup}(?![a-z])", formula) for match in _NAMED_ELEMENT.finditer(name.lower()))


def _with_formula(identity: Identity) -> Identity:
    """An index of format 1 stores none."""
    if identity.formula or not identity.smiles:
        return identity
    from hanpane.linking.molecules import describe

    molecule = describe(identity.smiles)
    return identity._replace(formula=molecule.formula) if molecule else identity
