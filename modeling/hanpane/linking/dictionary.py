"""A user's dictionary: what each of its names means."""

import logging
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path

from hanpane.documents import Identity
from hanpane.formats.building import shown
from hanpane.formats.sources.source import Malformed, Options, open_source
from hanpane.linking.identifiers import PUBLIC_PREFIXES, as_identifier, find_identifiers, find_inchikey
from hanpane.linking.known_names import KnownNames
from hanpane.linking.linker import Linker
from hanpane.linking.name_list import Entry, Faults, read_name_list

EVIDENCE = "dictionary"
DictionaryPaths = str | PathLike[str] | Sequence[str | PathLike[str]]

# A structure takes RDKit a thousand times as long as a name takes to load. Later ones get a check of their syntax.
_CHECKED_IN_FULL = 2_000
_WARNINGS = 20
_CACHED = 1 << 16
# A shorter synonym is an abbreviation, which the index may know as something else.
_TELLING_LENGTH = 7

logger = logging.getLogger(__name__)


class Action(Enum):
    """What a name means if it has no identity of its own."""

    IGNORE = auto()
    LINK = auto()


Meaning = Identity | Action


class Dictionary:
    """The names of one or more files. Where files share a name, the last decides."""

    def __init__(self, paths: DictionaryPaths, linker: Linker) -> None:
        self.linker = linker
        self._files = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
        self._entries: list[Entry] = []
        self._file_of: list[int] = []
        for number, path in enumerate(self._files):
            with open_source(path, path.name, Options()) as source:
                self._entries += read_name_list(source)
            self._file_of += [number] * (len(self._entries) - len(self._file_of))
        self._names = [name for entry in self._entries for name in entry.names]
        self._row_of = [row for row, entry in enumerate(self._entries) for _ in entry.names]
        self.names = KnownNames(self._names)
        self._meanings: dict[int, Meaning] = {}
        self._reported: set[int] = set()
        self.meaning_of = lru_cache(_CACHED)(self._decide)
        self._check()

    def _check(self) -> None:
        faults = [Faults(str(path)) for path in self._files]
        budgets = [_CHECKED_IN_FULL] * len(self._files)
        checked: list[str] = []
        smiles_seen = set()
        for row, (entry, file) in enumerate(zip(self._entries, self._file_of, strict=True)):
            try:
                if budgets[file] > 0 or entry.same_as:
                    budgets[file] -= 1
                    self._meanings[row] = self._resolve(row)
                    checked += entry.names
                elif entry.smiles and entry.smiles not in smiles_seen:
                    smiles_seen.add(entry.smiles)
                    _check_syntax(entry.smiles)
            except Malformed as fault:
                faults[file].add(entry.place, fault)
        for found in faults:
            found.raise_any()
        for name in checked:
            self.meaning_of(name)  # Rows that contradict each other are reported before tagging starts.

    def _decide(self, text: str, besides: int | None = None) -> Meaning | None:
        """What the dictionary says of a text, or None if it is none of its names."""
        ranks = {}
        for number, is_exact in self.names.spellings_of(text):
            if (row := self._row_of[number]) != besides:
                entry = self._entries[row]
                is_preferred, is_verbatim = (self._names[number] == name for name in (entry.names[0], text))
                says = entry.ignore, _identifies(entry)
                ranks[number] = (self._file_of[row], is_exact, *says, is_preferred, is_verbatim)
        if not ranks:
            return None
        if len(ranks) == 1:
            return self._meaning_of_row(self._row_of[next(iter(ranks))])
        best = max(ranks.values())
        rows = tuple(sorted({self._row_of[number] for number, rank in ranks.items() if rank == best}))
        meanings = list(map(self._meaning_of_row, rows))
        identities = [meaning for meaning in meanings if isinstance(meaning, Identity)]
        if len({identity.inchikey or identity.ids or identity.name for identity in identities}) < 2:
            return identities[0] if identities else meanings[0]
        self._warn(rows[1], f"{shown(text)} has another identity at {self._entries[rows[0]].place}, so gets none")
        return Identity((), "", evidence=EVIDENCE)

    def _meaning_of_row(self, row: int) -> Meaning:
        if row not in self._meanings:
            entry = self._entries[row]
            # Also what a row means to a `same_as` that leads back to it.
            self._meanings[row] = Identity(entry.ids or (), entry.names[0], evidence=EVIDENCE)
            try:
                self._meanings[row] = self._resolve(row)
            except Malformed as fault:
                self._warn(row, f"{fault}, so the name gets no structure")
        return self._meanings[row]

    def _warn(self, row: int, message: str) -> None:
        if row not in self._reported and len(self._reported) < _WARNINGS:
            self._reported.add(row)
            message += ". Further faults are not listed" * (len(self._reported) == _WARNINGS)
            logger.warning("%s, %s: %s", self._files[self._file_of[row]], self._entries[row].place, message)

    def _resolve(self, row: int) -> Meaning:
        entry = self._entries[row]
        if entry.ignore:
            return Action.IGNORE
        if not _identifies(entry) and len(entry.names) == 1:
            return Action.LINK
        name = entry.names[0]
        if entry.smiles:
            known = self._drawn(entry.smiles, entry.inchikey)
        elif entry.same_as:
            known = self._same_as(row)
            name = known.name or name
        elif _identifies(entry):
            known = self._by_identifiers(entry)
        else:
            known = self._by_names(entry.names)
        return known._replace(ids=known.ids if entry.ids is None else entry.ids, name=name, evidence=EVIDENCE)

    def _drawn(self, smiles: str, inchikey: str = "") -> Identity:
        from hanpane.linking.molecules import describe

        if not (molecule := describe(smiles)):
            _check_syntax(smiles)
            if "*" in smiles:  # A polymer has no InChI.
                return Identity((), "", smiles=smiles)
            raise Malformed(f"the SMILES {shown(smiles)} is not a possible structure")
        if inchikey and inchikey[:14] != molecule.inchikey[:14]:
            raise Malformed(f"the SMILES has the InChIKey {molecule.inchikey}, not {inchikey}")
        inchikey = inchikey or molecule.inchikey
        listed = find_inchikey(self.linker, inchikey) or Identity((), "")
        return Identity(listed.ids, listed.name, inchikey, smiles, molecule.formula)

    def _same_as(self, row: int) -> Identity:
        other = self._entries[row].same_as
        self._meanings.setdefault(row, Identity((), ""))  # Ends a circle of rows that name each other.
        own = self._decide(other, besides=row)
        if isinstance(own, Identity) and (own.ids or own.smiles or own.inchikey):
            return own
        if identifier := as_identifier(other):
            known = self._indexed.get(identifier)
        elif not (known := self.linker.lookup(other)):
            try:
                known = self._drawn(other)
            except Malformed:
                known = None
        if not known:
            raise Malformed(f"same_as names {shown(other)}, which is not known; give its SMILES or an id instead")
        return known

    def _by_identifiers(self, entry: Entry) -> Identity:
        """The index's structure for a row's InChIKey or most exact public id, unless two of them disagree."""
        unknown = Identity((), "", entry.inchikey or None)
        if not (identifiers := _identifiers(entry)):
            return unknown
        named = self.linker.lookup(entry.names[0])
        if named and {*identifiers} <= {*named.ids, named.inchikey}:
            return named
        exact = [id for id in identifiers if not id.startswith("MESH:")] or identifiers
        found = [self._indexed[id] for id in exact if id in self._indexed]
        if not found or len({key[:14] for key in (entry.inchikey, *(one.inchikey for one in found)) if key}) > 1:
            return unknown
        best = max(found, key=lambda one: bool(one.smiles))
        return best if entry.inchikey in ("", best.inchikey) else unknown

    def _by_names(self, names: tuple[str, ...]) -> Identity:
        """The compound that all of a row's known names agree on."""
        telling = [names[0], *(name for name in names[1:] if len(name) >= _TELLING_LENGTH)]
        found = {known.inchikey or known.ids: known for known in filter(None, map(self.linker.lookup, telling))}
        return next(iter(found.values())) if len(found) == 1 else Identity((), "")

    @cached_property
    def _indexed(self) -> dict[str, Identity]:
        wanted = [id for entry in self._entries if not entry.smiles for id in _identifiers(entry)]
        wanted += filter(None, (as_identifier(entry.same_as) for entry in self._entries if entry.same_as))
        return find_identifiers(self.linker, wanted)


def _identifies(entry: Entry) -> bool:
    return entry.ids is not None or bool(entry.smiles or entry.inchikey or entry.same_as)


def _identifiers(entry: Entry) -> list[str]:
    public = [id for prefix in PUBLIC_PREFIXES for id in entry.ids or () if id.startswith(prefix)]
    return [entry.inchikey, *public] if entry.inchikey else public


def _check_syntax(smiles: str) -> None:
    from rdkit import Chem

    from hanpane.linking.molecules import quiet_rdkit

    with quiet_rdkit():
        if " " in smiles or not smiles.isascii() or Chem.MolFromSmiles(smiles, sanitize=False) is None:
            raise Malformed(f"{shown(smiles)} is not a SMILES")
