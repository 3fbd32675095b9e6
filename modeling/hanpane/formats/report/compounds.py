"""The table of `hanpane compounds` as a page with drawn structures."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import islice
from typing import IO, Any

from hanpane.errors import HanpaneError
from hanpane.formats.report.glossary import UNRESOLVED
from hanpane.formats.report.rendering import MAX_ROWS, Row, render


def write(rows: Iterable[Mapping[str, Any]], out: IO[bytes]) -> None:
    """Write rows that have the fields of `Row`. One whose `status` is "unresolved" is a name with no identity."""
    table = list(islice(rows, MAX_ROWS + 1))
    if len(table) > MAX_ROWS:
        raise HanpaneError(f"a page holds up to {MAX_ROWS:,} rows, and this table has more; write .xlsx, .csv or .sdf")
    render("compounds.html", ["table.js", "compounds.js"], out, rows=list(map(_row, table)))


def _row(values: Mapping[str, Any]) -> Row:
    given: dict[str, Any] = {field.name: values.get(field.name) for field in fields(Row)}
    row = Row(**given)
    if values["status"] == UNRESOLVED:
        row.evidence, row.is_unresolved = row.evidence or [UNRESOLVED], True
    return row
