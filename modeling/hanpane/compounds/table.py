"""One row for each compound of a tagged corpus.

Mentions that agree in their text and identity are one *form*. DuckDB counts and sorts; which forms are one compound,
and what its row says, is decided here, one form at a time.
"""

import logging
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from os import PathLike
from typing import NamedTuple

import numpy as np

from hanpane.compounds.database import Database, open_database
from hanpane.compounds.parents import Parents
from hanpane.compounds.tagged_files import ORIGIN, Row, Tagged
from hanpane.documents import IDENTITY_FIELDS, Identity
from hanpane.formats.grouping import compound_key, is_resolved
from hanpane.linking.keys import filing_keys, plain
from hanpane.linking.linker import Linker

_FORM = ", ".join(("text", *IDENTITY_FIELDS))

logger = logging.getLogger(__name__)


class _Form(NamedTuple):
    text: str
    identity: Identity
    mentions: int
    sentence: str | None
    document_id: str


def list_compounds(tagged: Tagged, *, parents: bool = False, index: str | PathLike[str] | None = None) -> Iterator[Row]:
    """Yield a row for each compound, the most mentioned first, and then one for each unresolved name.

    Args:
        tagged: A file that `hanpane tag --link` wrote, a folder of them, or a list of either.
        parents: Count salts, ions and hydrates as their parent.
        index: The index that names parents, if not the bundled one.
    """
    with open_database(tagged) as database:
        _gather_forms(database)
        lifted = _parents_of_forms(database, Parents(Linker(index))) if parents else {}
        _group_forms(database, lifted)
        rows = database.rows(
            f"""SELECT compound, documents, form, forms.mentions, sentence, document_id, {_FORM}
            FROM forms JOIN groups USING (form) JOIN counts USING (compound)
            ORDER BY is_unresolved, counts.mentions DESC, documents DESC, counts.first,
                forms.mentions DESC, _position"""
        )
        for (_, documents), group in groupby(rows, itemgetter(0, 1)):
            forms = [
                _Form(text, lifted.get(form) or stored_identity(*fields), count, sentence, document_id)
                for _, _, form, count, sentence, document_id, text, *fields in group
            ]
            yield _row(forms, documents)


def _gather_forms(database: Database) -> None:
    """The wide columns are read twice rather than held for every mention."""
    database.run(
        f"""CREATE TABLE uses AS
        SELECT hash({_FORM}) AS form, hash({ORIGIN}, file, document_id) AS document, _position
        FROM mentions WHERE text <> ''"""
    )
    database.run(
        f"""CREATE TABLE forms AS SELECT form, firsts.mentions, _position, sentence, document_id, {_FORM}
        FROM (SELECT form, count(*) AS mentions, min(_position) AS _position FROM uses GROUP BY form) AS firsts
        JOIN mentions USING (_position)"""
    )
    if [*database.rows("SELECT count(*) > 0 AND count(ids) = 0 FROM forms")] == [(True,)]:
        logger.warning("these mentions were tagged without --link, so every name is unresolved")


def _parents_of_forms(database: Database, parents: Parents) -> dict[int, Identity]:
    """The identity to count in place of each form that has a parent."""
    forms = (
        (form, stored_identity(*fields))
        for form, *fields in database.rows(f"SELECT form, {', '.join(IDENTITY_FIELDS)} FROM forms")
    )
    lifted, headings = {}, {}
    for form, identity in forms:
        if parent := parents.of(identity):
            lifted[form] = parent._replace(evidence=identity.evidence)
        elif identity.mesh and identity.evidence in ("parent", None) and not (identity.inchikey or identity.smiles):
            headings[form] = identity
    found = parents.of_headings(identity.mesh[0] for identity in headings.values())
    for form, identity in headings.items():
        # Such a mention then has the identity of its parent, so `evidence` must no longer set it apart.
        lifted[form] = found.get(identity.mesh[0], identity)._replace(evidence=None)
    return lifted


def _group_forms(database: Database, lifted: dict[int, Identity]) -> None:
    import pyarrow as pa

    def groups() -> Iterator[tuple[int, int, bool]]:
        for form, text, *fields in database.rows(f"SELECT form, {_FORM} FROM forms"):
            identity = lifted.get(form) or stored_identity(*fields)
            yield form, hash(compound_key(text, identity, _spelling_key)), not is_resolved(identity)

    found = np.fromiter(groups(), [("form", "u8"), ("compound", "i8"), ("is_unresolved", "?")])
    database.connection.register("groups", pa.table({name: found[name] for name in found.dtype.names or ()}))
    database.run(
        """CREATE TABLE counts AS
        SELECT compound, sum(mentions) AS mentions, count(*) AS documents, min(first) AS first FROM (
            SELECT compound, count(*) AS mentions, min(_position) AS first
            FROM uses JOIN groups USING (form) GROUP BY compound, document
        ) GROUP BY compound"""
    )
    database.run("DROP TABLE uses")


def stored_identity(ids: list[str] | None, name: str | None, *details: str | None) -> Identity:
    return Identity(tuple(ids or ()), name or "", *details)


def _spelling_key(name: str) -> str:
    return filing_keys(plain(name))[0]


def _status(identity: Identity) -> str:
    if identity.smiles:
        return "structure"
    return "no structure" if is_resolved(identity) else "unresolved"


def _row(forms: list[_Form], documents: int) -> Row:
    """The forms come with the commonest first."""
    identities = [form.identity for form in forms]
    best = next((identity for identity in identities if identity.smiles), identities[0])
    written = _commonest((form.text, form.mentions) for form in forms)
    # The name of a parent's heading would make a salt look like a second row for the parent.
    names = _commonest((form.identity.name, form.mentions) for form in forms if form.identity.evidence != "parent")
    return {
        "name": (names or written)[0],
        "inchikey": best.inchikey,
        "smiles": best.smiles,
        "formula": next((identity.formula for identity in identities if identity.formula), None),
        "ids": list(dict.fromkeys(id for identity in identities for id in identity.ids)),
        "written_as": written,
        "mentions": sum(form.mentions for form in forms),
        "documents": documents,
        "status": _status(best),
        "evidence": _commonest((form.identity.evidence, form.mentions) for form in forms),
        "example": forms[0].sentence,
        "example_document": forms[0].document_id,
    }


def _commonest(counts: Iterable[tuple[str | None, int]]) -> list[str]:
    totals: dict[str, int] = {}
    for value, count in counts:
        if value:
            totals[value] = totals.get(value, 0) + count
    return sorted(totals, key=totals.__getitem__, reverse=True)
