"""Every mention of a compound in a tagged corpus. The user's text reaches DuckDB only as a parameter."""

import re
from collections.abc import Iterator
from os import PathLike
from typing import Any

from hanpane.compounds.database import THREADS, Database, open_database, quoted
from hanpane.compounds.parents import Parents
from hanpane.compounds.table import stored_identity
from hanpane.compounds.tagged_files import ORIGIN, Row, Tagged
from hanpane.documents import IDENTITY_FIELDS, Identity
from hanpane.errors import HanpaneError
from hanpane.formats.grouping import is_resolved
from hanpane.linking.dictionary import Dictionary, DictionaryPaths
from hanpane.linking.identifiers import CAS_NUMBER, as_identifier, find_identifiers
from hanpane.linking.keys import LONGEST_NAME, plain
from hanpane.linking.known_names import KnownNames
from hanpane.linking.linker import Linker
from hanpane.linking.skeletons import skeleton

# SQL conditions, each with the value of its one parameter. A mention is found if it meets any.
_Conditions = dict[str, Any]

_IDENTITY = ", ".join(IDENTITY_FIELDS)
_CONNECTIVITY = re.compile(r"[A-Z]{14}")
_GREEK_OR_ONE = re.compile("|".join(plain(chr(letter)) for letter in range(ord("α"), ord("ω") + 1)) + "|(.)")
_LETTERS_SCREENED = 16


def search_mentions(
    tagged: Tagged,
    query: str | None = None,
    *,
    substructure: str | None = None,
    exact: bool = False,
    index: str | PathLike[str] | None = None,
    dictionary: DictionaryPaths | None = None,
) -> Iterator[Row]:
    """Yield the mentions of a compound, or of all compounds with a substructure, in the corpus's order.

    Args:
        tagged: A file that `hanpane tag --link` wrote, a folder of them, or a list of either.
        query: Any name of the compound, or its id, CAS number, InChIKey, SMILES or InChI.
        substructure: A SMILES or SMARTS, in place of a query.
        exact: Leave out the compound's parent and other salts.
        index: Look the query up in this index instead of the bundled one.
        dictionary: Look the query up here first.
    """
    if (query is None) == (substructure is None):
        raise HanpaneError("give either a compound to search for, or a substructure")
    text = (query or substructure or "").strip()
    if not text or not plain(text).isprintable() or (query and len(text) > LONGEST_NAME):
        raise HanpaneError(f"what is searched for must be 1 to {LONGEST_NAME:,} printable characters")
    with open_database(tagged) as database:
        if query:
            linker = Linker(index)
            conditions = _CompoundSearch(database, linker, exact).conditions(text, dictionary)
        else:
            conditions = _with_substructure(database, text)
        if not (conditions := _that_can_hold(conditions)):
            return
        columns = {name: quoted(name) for name in database.columns}
        if database.has_several_origins:
            columns["tagged_file"] = ORIGIN
        wanted = database.any_of(conditions) if query else " OR ".join(conditions)
        found = f"SELECT {', '.join(columns.values())} FROM mentions WHERE {wanted} ORDER BY _position"
        yield from (dict(zip(columns, row, strict=True)) for row in database.rows(found, [*conditions.values()]))


def _that_can_hold(conditions: _Conditions) -> _Conditions:
    return {condition: value for condition, value in conditions.items() if value}


def _with_substructure(database: Database, substructure: str) -> _Conditions:
    from hanpane.compounds.substructure import matching, read_pattern

    pattern = read_pattern(substructure)
    structures = (smiles for (smiles,) in database.rows("SELECT DISTINCT smiles FROM mentions WHERE smiles <> ''"))
    # One string is passed far faster than a long list.
    found = "\n".join(matching(pattern, structures, THREADS))
    return {"smiles IN (SELECT unnest(string_split(?, chr(10))))": found}


class _CompoundSearch:
    def __init__(self, database: Database, linker: Linker, exact: bool) -> None:
        self._database, self._linker, self._exact = database, linker, exact

    def conditions(self, query: str, dictionary: DictionaryPaths | None) -> _Conditions:
        identifier = f"CAS:{query}" if re.fullmatch(CAS_NUMBER, query) else as_identifier(query)
        own = Dictionary(dictionary, self._linker).meaning_of(query) if dictionary else None
        targets = [own] if isinstance(own, Identity) else []
        texts: list[str] = []
        if not identifier:
            targets, texts = self._by_name(query, targets)
        if not targets:
            targets = self._by_identifier(identifier or query)
        if identifier and not targets:
            targets = [*find_identifiers(self._linker, [identifier]).values()]
        if not (identifier or targets or texts):
            targets = _as_structure(query)
        return {"(text IN ? AND smiles IS NULL AND coalesce(len(ids), 0) = 0)": texts, **self._same_compound(targets)}

    def _by_name(self, name: str, own: list[Identity]) -> tuple[list[Identity], list[str]]:
        """What a name means, and how the corpus spells it. The corpus's dictionary comes before the index."""
        known = own or [*filter(None, [self._linker.lookup(name)])]
        # Where a document gives a known name another meaning, as in "clozapine (CO)", that is not what is asked for.
        counts = "evidence = 'dictionary'" if known else "true"
        texts, names = self._spellings(name, "text"), self._spellings(name, "name", counts)
        found = self._identities({f"({counts} AND text IN ?)": texts, f"({counts} AND name IN ?)": names})
        found = [identity for identity in found if is_resolved(identity) or identity.name]
        listed = [identity for identity in found if identity.evidence == "dictionary"]
        return own or listed or known or found, texts

    def _spellings(self, name: str, column: str, condition: str = "true") -> list[str]:
        """A test of one column alone is run once for each distinct value of a Parquet file's part."""
        # Most values start with another letter, and comparing costs far less than a regular expression.
        unlike = (
            f"{column} BETWEEN 'a' AND '{{' AND NOT ({column} >= $2 AND {column} < $3) AND NOT prefix({column}, 'oe')"
        )
        screen = f"CASE WHEN {unlike} THEN false ELSE regexp_matches({column}, $1) END"
        query = f"SELECT DISTINCT {column} FROM mentions WHERE {condition} AND {screen}"
        initial = (skeleton(name) or b" ")[0]
        spellings = KnownNames([name]).spellings_of
        return [
            value
            for (value,) in self._database.rows(query, [_screen(name), chr(initial), chr(initial + 1)])
            if spellings(value)
        ]

    def _identities(self, conditions: _Conditions) -> list[Identity]:
        if not (conditions := _that_can_hold(conditions)):
            return []
        query = f"SELECT DISTINCT {_IDENTITY} FROM mentions WHERE {self._database.any_of(conditions)}"
        return [stored_identity(*row) for row in self._database.rows(query, [*conditions.values()])]

    def _by_identifier(self, identifier: str) -> list[Identity]:
        """The corpus's own identities with an id or InChIKey. A key's first block stands for all stereoisomers."""
        is_key = _CONNECTIVITY.fullmatch(identifier.partition("-")[0])
        return self._identities({"starts_with(inchikey, ?)" if is_key else "list_contains(ids, ?)": identifier})

    def _same_compound(self, targets: list[Identity]) -> _Conditions:
        if not self._exact:
            parents = Parents(self._linker)
            targets += filter(None, [parents.of(target) for target in targets])
            targets += self._salts(targets, parents)
        drawn = [target for target in targets if target.smiles]
        others = [target for target in targets if not target.smiles]
        undrawn = "smiles IS NULL" + " AND evidence IS DISTINCT FROM 'parent'" * self._exact
        return {
            "inchikey IN ?": sorted({target.inchikey for target in targets if target.inchikey}),
            "smiles IN ?": sorted({target.smiles for target in drawn if not target.inchikey}),
            # A MeSH heading holds isomers too, so ids decide only where a structure is missing.
            f"({undrawn} AND len(ids) > 0 AND list_has_any(ids, ?))": sorted(
                {id for target in drawn for id in target.ids}
            ),
            "list_has_any(ids, ?)": sorted({id for target in others for id in target.ids}),
            "(smiles IS NULL AND formula IN ?)": [other.formula for other in others if other.formula and not other.ids],
            "(smiles IS NULL AND name IN ?)": [other.name for other in others if other.name and not other.ids],
        }

    def _salts(self, targets: list[Identity], parents: Parents) -> list[Identity]:
        """The corpus's salts and ions of the targets. Only those with a part of the right atoms are taken apart."""
        keys = {target.inchikey for target in targets if target.inchikey}
        wanted = {_atoms(max(target.smiles.split("."), key=len)) for target in targets if target.smiles}
        has_parts_or_charge = "contains(smiles, '.') OR contains(smiles, '+') OR contains(smiles, '-]')"
        query = f"SELECT DISTINCT inchikey, smiles FROM mentions WHERE {has_parts_or_charge}"
        candidates = [
            Identity((), "", inchikey, smiles)
            for inchikey, smiles in (self._database.rows(query) if wanted else ())
            if not wanted.isdisjoint(map(_atoms, smiles.split(".")))
        ]
        return [salt for salt in candidates if (parent := parents.of(salt)) and parent.inchikey in keys]


def _as_structure(query: str) -> list[Identity]:
    """What a query means if it is a SMILES or an InChI."""
    from rdkit import Chem, rdBase

    from hanpane.linking.molecules import describe

    with rdBase.BlockLogs():
        if query.startswith("InChI=") and (read := Chem.MolFromInchi(query)):
            query = Chem.MolToSmiles(read)
    return [Identity((), "", molecule.inchikey, molecule.smiles)] if (molecule := describe(query)) else []


def _atoms(smiles: str) -> tuple[int, ...]:
    """Counts that every SMILES of a compound shares, however it is charged."""
    return tuple(map(smiles.upper().count, "CNOS"))


def _screen(name: str) -> str:
    """A regular expression that lets every spelling of a name pass, and little else: its first letters, in order."""
    letters = [letter for letter in _GREEK_OR_ONE.findall(skeleton(name).decode()) if letter and letter.isascii()]
    return "(?is)" + ".*".join(f"[{letter.replace('f', 'fp')}[:^ascii:]]" for letter in letters[:_LETTERS_SCREENED])
