"""Tagged output as one DuckDB view, `mentions`. Parquet is read where it lies."""

import glob
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from hanpane.compounds.tagged_files import NEEDED_COLUMNS, ORIGIN, Tagged, convert, is_parquet, listed, tagged_files
from hanpane.errors import HanpaneError, InputError
from hanpane.formats.records.mention_table import COLUMNS

_SQL_TYPES = {"string": "VARCHAR", "int64": "BIGINT", "float64": "DOUBLE", "list": "VARCHAR[]"}
# Past this, DuckDB works in its scratch folder. Each thread needs a share of it.
_MEMORY = "900MB"
THREADS = min(os.cpu_count() or 1, 4)
_ROWS_FETCHED, _FEW = 500, 5_000
# Spark spreads one run's rows, even one document's, over the files of a folder.
_WITHOUT_PART = r"regexp_replace(filename, '[/\\]part-[0-9][^/\\]*$', '')"


class Database:
    """The view has every column of the files, and `ORIGIN`, `_position` in the corpus, and `_row` in its file."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, files: list[Path], has_several_origins: bool) -> None:
        self.connection, self.has_several_origins = connection, has_several_origins
        # A view takes no parameters, and a path is the user's text.
        self.run("SET VARIABLE files = ?", [[_pattern(file) for file in files]])
        scan = "read_parquet(getvariable('files'), union_by_name = true, hive_partitioning = false)"
        found = [name for name, *_ in self.rows(f"DESCRIBE FROM {scan}")]
        types = {name: _SQL_TYPES[kind] for name, kind in COLUMNS.items()}
        types |= {name: "VARCHAR" for name in found if name not in (*COLUMNS, ORIGIN)}
        self.columns = list(types)
        cells = [
            f"CAST({quoted(name) if name in found else 'NULL'} AS {type}) AS {quoted(name)}"
            for name, type in types.items()
        ]
        origin = f"coalesce({ORIGIN}, {_WITHOUT_PART})" if ORIGIN in found else _WITHOUT_PART
        position = "(file_index::BIGINT << 40) + file_row_number"
        cells += [f"{origin} AS {ORIGIN}", f"{position} AS _position", "file_row_number AS _row"]
        self.run(f"CREATE VIEW mentions AS SELECT {', '.join(cells)} FROM {scan}")

    def run(self, query: str, parameters: Sequence[Any] = ()) -> None:
        self.connection.execute(query, parameters)

    def rows(self, query: str, parameters: Sequence[Any] = ()) -> Iterator[tuple[Any, ...]]:
        """Stream a result. No other query may run until it has been read."""
        result = self.connection.execute(query, parameters)
        while rows := result.fetchmany(_ROWS_FETCHED):
            yield from rows

    def any_of(self, conditions: Mapping[str, Any]) -> str:
        """Join conditions, each given with its one parameter. If few rows meet them, their numbers are added.

        DuckDB reads every column to test an OR. It tests one condition on its columns alone, and skips by row numbers.
        """
        either = " OR ".join(conditions)
        found: set[str] = set()
        for condition, value in conditions.items():
            query = f"SELECT DISTINCT _row FROM mentions WHERE {condition} LIMIT {_FEW}"
            found |= {str(row) for (row,) in self.rows(query, [value])}
            if len(found) >= _FEW:
                return either
        return f"({either}) AND " + (f"_row IN ({', '.join(found)})" if found else "false")


def quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


@contextmanager
def open_database(tagged: Tagged) -> Iterator[Database]:
    files = tagged_files(tagged)
    with TemporaryDirectory(prefix="hanpane-") as scratch, _connect(scratch) as connection:
        try:
            in_place = _mention_files(connection, [file for file in files if is_parquet(file)])
            others = {file: is_named for file, is_named in files.items() if file not in in_place}
            converted = Path(scratch, "converted.parquet")
            readable = [*in_place, converted] if others and convert(others, converted) else [*in_place]
            if not readable:
                raise HanpaneError("there is no output of `hanpane tag` to read; tag with --link -o tagged.parquet")
            yield Database(connection, readable, len(files) > 1)
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.Error as error:
            raise HanpaneError(f"cannot read {listed([*files])}: {_first_line(error)}") from None


def _connect(scratch: str) -> duckdb.DuckDBPyConnection:
    """A database that fetches nothing, and writes only in the scratch folder."""
    never = ("autoinstall_known_extensions", "autoload_known_extensions", "python_enable_replacements")
    limits: dict[str, Any] = {"memory_limit": _MEMORY, "threads": THREADS}
    connection = duckdb.connect(config={"temp_directory": scratch, **dict.fromkeys(never, False), **limits})
    return connection.execute("SET enable_progress_bar = false")


def _mention_files(connection: duckdb.DuckDBPyConnection, files: list[Path]) -> dict[Path, None]:
    """Those of the Parquet files that have one mention a row."""
    found: dict[Path, None] = {}
    for file in files:
        try:
            names = connection.execute("SELECT name FROM parquet_schema(?)", [_pattern(file)]).fetchall()
        except duckdb.Error as error:
            raise InputError(file, f"this is not a whole, sound Parquet file: {_first_line(error)}") from None
        if {*NEEDED_COLUMNS} <= {name for (name,) in names}:
            found[file] = None
    return found


def _pattern(file: Path) -> str:
    """DuckDB reads a path as a glob, a relative one perhaps as a URL."""
    return glob.escape(str(file.absolute()))


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
