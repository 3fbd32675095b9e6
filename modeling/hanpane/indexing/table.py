"""The table of an index: one identity for each key."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hanpane.documents import Identity
from hanpane.indexing.join import Claims
from hanpane.indexing.ranks import FROM_PUBCHEM, Rank, heading_names
from hanpane.indexing.records import Compound
from hanpane.indexing.resolve import Resolver, identity
from hanpane.linking.formulas import ELEMENTS, composition_key
from hanpane.linking.keys import LONGEST_NAME, filing_keys, plain
from hanpane.linking.store import AMBIGUOUS, BUNDLED_INDEX

Table = dict[str, Identity]

_CONVENTIONS = BUNDLED_INDEX / "conventions.tsv"
_RADICAL = re.compile(r"radical|yl$|yl, |ylene$|amidogen|\$l")
_NUMBERED = re.compile(r"\d{3}")
_ISOTOPE = re.compile(r"\[\d")


def make_table(records: Sequence[Compound]) -> Table:
    """Give each key its identity. Each step overrides those before it."""
    resolver = Resolver([record for record in records if record.source != "list"])
    table = _settled(
        (key, rank, found) for name, rank, found in _claims(resolver) for key in _safe_keys(name, rank, found)
    )
    table |= _formulas(resolver)
    for short, name in [*ELEMENTS.items(), *conventions()]:
        if meant := table.get(filing_keys(name.removeprefix("^"))[-1]) if name else AMBIGUOUS:
            if name.startswith("^"):
                meant = _filed_under(table.get(_keys(short)[-1], AMBIGUOUS), meant)
            table |= dict.fromkeys(_keys(short), meant)
    return table | _settled(_own_claims(record for record in records if record.source == "list"))


def conventions() -> Iterator[tuple[str, str]]:
    """Give the rows of conventions.tsv, whose comments explain them."""
    for line in _CONVENTIONS.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            shorts, _, name = line.partition("\t")
            yield from ((short, name) for short in shorts.split("|"))


def _filed_under(own: Identity, parent: Identity) -> Identity:
    return own._replace(ids=parent.mesh + own.ids[len(own.mesh) :], name=own.name or parent.name)


def _claims(resolver: Resolver) -> Iterator[tuple[str, Rank, Identity]]:
    for heading in resolver.headings:
        for name, rank in heading_names(heading):
            yield name, rank, resolver.under_heading(name, rank, heading)
    for structure, names in resolver.names.items():
        found = identity(structure.heading, structure)
        if found.ids or found.inchikey:
            yield from ((name, rank, found) for name, rank in names)


def _own_claims(records: Iterable[Compound]) -> Iterator[tuple[str, Rank, Identity]]:
    for record in records:
        found = Identity(tuple(record.references), record.names[0], record.inchikey or None, record.smiles or None)
        for position, name in enumerate(record.names):
            yield from ((key, Rank.SYNONYM if position else Rank.TITLE, found) for key in _keys(name))


def _keys(name: str) -> list[str]:
    return [key for key in filing_keys(plain(name)) if key != "="] if len(name) <= LONGEST_NAME else []


def _safe_keys(name: str, rank: Rank, found: Identity) -> list[str]:
    """Leave out a source's short abbreviations, most of which mean something else in the next paper."""
    keys = _keys(name)
    length = len(keys[-1].removeprefix("=")) if keys else 0
    well_known = len(found.ids) > 2 or any(id.startswith("MESH:D") for id in found.ids)
    if rank in FROM_PUBCHEM:  # Its names have lost their letter case.
        return keys[-1:] if length > 5 or (length == 5 and well_known) else []
    if length > 5 or name.endswith("+)") or (rank is Rank.HEADING and found.ids[0].startswith("MESH:D")):
        return keys
    is_word = name[1:].islower()
    is_established = rank is Rank.TITLE or (len(name) > 4 and (well_known or _NUMBERED.search(name)))
    return keys if length > 3 and (is_word or is_established) else []


def _settled(claims: Iterable[tuple[str, Rank, Identity]]) -> Table:
    ranked: Claims[Identity] = Claims()
    for key, rank, found in claims:
        ranked.add(key, rank, found)
    return {key: rivals[0] if len(rivals) == 1 else _agreed(rivals) for key, (_, rivals) in ranked.best.items()}


def _agreed(rivals: list[Identity]) -> Identity:
    """What rival identities agree on: one of them that covers the others, or else a shared MeSH heading."""
    fullest = max(rivals, key=lambda rival: (len(rival.ids), bool(rival.inchikey)))
    if fullest.ids and all(
        {*rival.ids} <= {*fullest.ids} and rival.inchikey in (None, fullest.inchikey) for rival in rivals
    ):
        return fullest
    if fullest.mesh and all(rival.mesh == fullest.mesh for rival in rivals):
        return Identity(fullest.mesh, min((rival.name for rival in rivals), key=len))
    return AMBIGUOUS


def _formulas(resolver: Resolver) -> Table:
    """File each small composition under its compound, where one has far more names than any isomer."""
    isomers = defaultdict(list)
    for structure in resolver.structures:
        formula = next((record.formula for record in structure.records if record.formula), "")
        if structure.cid and (key := composition_key(formula)):
            found = identity(structure.heading, structure)
            # In text, "CH3" and "CF3" are parts of molecules.
            if _ISOTOPE.search(found.smiles or "") or _RADICAL.search(found.name.lower()):
                continue
            # Without a count, the formula of an obscure compound is more often an abbreviation: PCr, PrP.
            if len(found.ids) > 1 or not formula.isalpha():
                isomers[key].append((len(resolver.names[structure]) * (3 if found.mesh else 1), found))
    table = {}
    for key, rivals in isomers.items():
        (fame, best), *others = sorted(rivals, key=lambda rival: -rival[0])
        if all(fame >= 2 * other or (best.mesh and best.mesh == rival.mesh) for other, rival in others):
            table[key] = best
    return table
