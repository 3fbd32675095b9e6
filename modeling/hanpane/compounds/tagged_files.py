"""Finding what `hanpane tag` wrote, and turning the formats that DuckDB cannot search into Parquet."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from hanpane.compounds.writing import write_parquet
from hanpane.errors import InputError
from hanpane.formats import read_documents
from hanpane.formats.building import parse_ids, shown
from hanpane.formats.catalogue import ANNOTATED_FORMATS, output_format_of
from hanpane.formats.records.mention_table import COLUMNS, mention_rows
from hanpane.formats.records.table_writing import TABLE_FORMATS
from hanpane.formats.records.tables import read_tables
from hanpane.formats.sources.companions import annotations_beside, text_beside
from hanpane.formats.sources.overwriting import is_earlier_output, walk
from hanpane.formats.sources.source import Malformed, Options, open_source

Tagged = str | PathLike[str] | Iterable[str | PathLike[str]]
Row = dict[str, Any]

NEEDED_COLUMNS = ("document_id", "start", "text")
# The tagged file that a row is from.
ORIGIN = "_origin"

_SPARK_FILE = re.compile(r"_(?:SUCCESS|temporary|(?:common_|spark_)?metadata|delta_log|(?:started|committed)_\w+)")
_PARSERS: dict[str, Callable[[str], Any]] = {
    "string": str,
    "int64": lambda cell: int(cell.removesuffix(".0")),
    "float64": float,
    "list": parse_ids,
}

logger = logging.getLogger(__name__)


class _NotTagged(Exception):
    """A sound file of another kind."""


def tagged_files(tagged: Tagged) -> dict[Path, bool]:
    """Each file once, with whether the user named it rather than its folder."""
    files: dict[Path, tuple[Path, bool]] = {}
    for path in map(Path, [tagged] if isinstance(tagged, str | PathLike) else tagged):
        if not path.exists():
            raise InputError(path, "there is no such file or folder")
        if not path.is_dir():
            files[path.resolve()] = path, True
            continue
        for file in sorted(walk(path)):
            is_sparks = any(map(_SPARK_FILE.fullmatch, file.relative_to(path).parts))
            if not (is_sparks or text_beside(file) or file.name == "annotation.conf"):
                files.setdefault(file.resolve(), (file, False))
    return dict(files.values())


def is_parquet(file: Path) -> bool:
    return file.suffix.lower() == ".parquet"


def holds_mentions(file: Path) -> bool:
    try:
        return is_parquet(file) or next(_rows_of(file, is_named=False), None) is not None
    except _NotTagged:
        return False


def convert(files: Mapping[Path, bool], target: Path) -> bool:
    """Write the files' mentions as one Parquet file, and say whether any was tagged output."""
    passed_over = []

    def rows() -> Iterator[Row]:
        for file, is_named in files.items():
            try:
                yield from (row | {ORIGIN: str(file)} for row in _rows_of(file, is_named))
            except _NotTagged as error:
                if is_named:
                    raise InputError(file, f"{error}; tag with --link -o tagged.parquet, and read that") from None
                passed_over.append(file)

    with target.open("wb") as out:
        write_parquet(rows(), {**COLUMNS, ORIGIN: "string"}, out)
    if unexpected := [file for file in passed_over if not is_earlier_output(file)]:
        logger.warning("passed over, with no mentions to read: %s", listed(unexpected))
    return len(passed_over) < len(files)


def listed(files: list[Path]) -> str:
    return ", ".join(map(str, files[:5])) + f" and {len(files) - 5:,} more" * (len(files) > 5)


def _rows_of(file: Path, is_named: bool) -> Iterator[Row]:
    format = output_format_of(file)
    if format in TABLE_FORMATS:
        return _table_rows(file)
    if format == "html" or not (is_named or format in ANNOTATED_FORMATS or annotations_beside(file, "brat")):
        raise _NotTagged("mentions cannot be read back from a report")
    return (dict(zip(COLUMNS, row, strict=True)) for row in mention_rows(read_documents(file, annotated=True)))


def _table_rows(file: Path) -> Iterator[Row]:
    with open_source(file, file.name, Options()) as source:
        has_mentions = False
        for table in read_tables(source, lambda cells: sum(cell.strip().lower() in COLUMNS for cell in cells)):
            header = [name.lower() for name in table.header]
            if {*NEEDED_COLUMNS} <= {*header}:
                has_mentions = True
                known = [(at, name) for at, name in enumerate(header) if name in COLUMNS]
                yield from ({name: _parsed(name, cells[at]) for at, name in known} for _, cells in table.rows)
    if not has_mentions:
        raise _NotTagged(f"this table lacks the columns of mentions ({', '.join(NEEDED_COLUMNS)})")


def _parsed(column: str, cell: str) -> Any:
    if not cell:
        return [] if column == "ids" else None
    try:
        return _PARSERS[COLUMNS[column]](cell.replace(",", ".") if column == "score" else cell)
    except ValueError:
        raise Malformed(f"the {column} {shown(cell)} is not a number") from None
