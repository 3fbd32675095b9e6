"""JSON as Python values, one a line or one a file."""

import io
from collections.abc import Iterator
from typing import Any

import orjson

from hanpane.formats.sources.source import Malformed, Source

# Unlike JSON Lines, a JSON file is held in memory whole.
MAX_JSON_SIZE = 256_000_000


def line_values(source: Source) -> Iterator[Any]:
    return (_parse(line, source, source.number) for line in source.lines() if not line.isspace() and line)


def file_values(source: Source) -> Iterator[Any]:
    """Yield a file's one value or, since exports named .json are often JSON Lines, each line's."""
    lines = source.lines(MAX_JSON_SIZE)
    first = next((line for line in lines if line.strip()), "")
    first_number = source.number
    try:
        value = orjson.loads(first)
    except orjson.JSONDecodeError:
        text = io.StringIO(newline="")
        text.write(first)
        for line in lines:
            if text.write(line) and text.tell() > MAX_JSON_SIZE:
                raise Malformed(f"a JSON file may hold {MAX_JSON_SIZE:,} characters; use JSON Lines or XML") from None
        yield _parse(text.getvalue(), source, first_number)
    else:
        yield value
        for number, line in enumerate(lines, (first_number or 0) + 1):
            source.unit, source.number = "line", number
            if line.strip():
                yield _parse(line, source, number)


def numbered_records(records: list[Any], source: Source) -> Iterator[Any]:
    """Go through a parsed list, whose lines are no longer known, so that errors name the record."""
    for number, record in enumerate(records, 1):
        source.unit, source.number = "record", number
        yield record


def _parse(text: str, source: Source, first_line: int | None) -> Any:
    try:
        return orjson.loads(text.rstrip())
    except orjson.JSONDecodeError as error:
        source.number = (first_line or 1) + error.lineno - 1
        raise Malformed(f"not valid JSON at column {error.colno}: {error.msg}") from None
