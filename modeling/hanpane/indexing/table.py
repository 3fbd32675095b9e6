"""The table of an index: one identity for each key."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from hanpane.documents import Identity
from hanpane.indexing.compositions import composition_table
from hanpane.indexing.kinds import ELEMENT_SMILES
from hanpane.indexing.ranks import Claims, Offer, Rank
from hanpane.indexing.records import Compound
from hanpane.indexing.resolve import Resolver
from hanpane.indexing.short_names import ShortNames, keys_of
from hanpane.linking.elements import ELEMENTS
from hanpane.linking.store import AMBIGUOUS, BUNDLED_INDEX, IDENTIFIER, PARENT, Doubt

Table = dict[str, Identity]

_CONVENTIONS = BUNDLED_INDEX / "conventions.tsv"


def make_table(records: Sequence[Compound]) -> tuple[Table, Counter[str]]:
    """Give each key its identity, and count the records that lost their structure. Later steps override earlier."""
    published = [record for record in records if record.source not in ("list", "words")]
    resolver, short_names = Resolver(published), ShortNames(records)
    table = _settled(
        (key, offer, found) for offer, found in resolver.claims() for key in short_names.keys(offer, found)
    )
    drawn = (structure for structure in resolver.structures if structure.molecule)
    table |= composition_table((resolver.identity(structure), len(resolver.names[structure])) for structure in drawn)
    table |= _elements(resolver)
    table |= short_names.reagents(resolver, table)
    table |= short_names.brands(resolver, table)
    _apply_conventions(table)
    own = _settled(_own_claims(record for record in records if record.source == "list"))
    table |= own
    table |= {IDENTIFIER + found.inchikey: found for found in own.values() if found.inchikey}
    return _by_identifier(resolver, table) | table, resolver.lost


def conventions() -> Iterator[tuple[str, str]]:
    """Give the rows of conventions.tsv, whose comments explain them."""
    for line in _CONVENTIONS.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            shorts, _, name = line.partition("\t")
            yield from ((short, name) for short in shorts.split("|"))


def _apply_conventions(table: Table) -> None:
    for short, name in conventions():
        keys = keys_of(short.removeprefix("?"))
        if meant := table.get(keys_of(name.removeprefix("^"))[-1]) if name else AMBIGUOUS:
            if name.startswith("^"):
                own = table.get(keys[-1], AMBIGUOUS)
                meant = own._replace(ids=meant.mesh + own.ids[len(own.mesh) :], name=own.name or meant.name)
            if short.startswith("?"):
                for key in keys:
                    table.pop(key, None)
                keys = [Doubt.SHORT.value + keys[0]]
            table |= dict.fromkeys(keys, meant)


def _elements(resolver: Resolver) -> Table:
    """An element's name is the neutral element as it occurs, and its symbol the atom."""
    table: Table = {}
    for symbol, name in ELEMENTS.items():
        for written, smiles in ((name, ELEMENT_SMILES[name]), (symbol, f"[{symbol}]")):
            if found := resolver.element(name, smiles):
                table |= dict.fromkeys(keys_of(written), found)
    return table


def _by_identifier(resolver: Resolver, table: Table) -> Table:
    """File each InChIKey, each salt's parent, and the owner of each id that several identities have."""
    filed = {
        IDENTIFIER + inchikey: resolver.identity(structure) for inchikey, structure in resolver.by_inchikey.items()
    }
    filed |= {
        PARENT + inchikey: resolver.identity(structure.parent)
        for inchikey, structure in resolver.by_inchikey.items()
        if structure.parent
    }
    sharers = Counter(id for found in {*table.values(), *filed.values()} for id in found.ids)
    return filed | {IDENTIFIER + id: owner for id, owner in resolver.owners() if sharers[id] > 1}


def _own_claims(records: Iterable[Compound]) -> Iterator[tuple[str, Offer, Identity]]:
    for record in records:
        structure = (field or None for field in (record.inchikey, record.smiles, record.formula))
        found = Identity(tuple(record.references), record.names[0], *structure)
        for position, name in enumerate(record.names):
            offer = Offer(name, Rank.SYNONYM if position else Rank.TITLE, record.source)
            yield from ((key, offer, found) for key in keys_of(name))


def _settled(claims: Iterable[tuple[str, Offer, Identity]]) -> Table:
    ranked: Claims[Identity] = Claims()
    for key, offer, found in claims:
        ranked.add(key, offer, found)
    return {key: rivals[0] if len(rivals) == 1 else _agreed(rivals) for key, (*_, rivals) in ranked.best.items()}


def _agreed(rivals: list[Identity]) -> Identity:
    """What rival identities agree on: one of them that covers the others, or else a shared MeSH heading."""
    fullest = max(rivals, key=lambda rival: (bool(rival.inchikey), len(rival.ids)))
    if fullest.ids and all(
        (rival.inchikey == fullest.inchikey and rival.mesh in ((), fullest.mesh))
        if rival.inchikey
        else {*rival.ids} <= {*fullest.ids}
        for rival in rivals
    ):
        return fullest
    if fullest.mesh and all(rival.mesh == fullest.mesh for rival in rivals):
        return Identity(fullest.mesh, min((rival.name for rival in rivals), key=len))
    return AMBIGUOUS
