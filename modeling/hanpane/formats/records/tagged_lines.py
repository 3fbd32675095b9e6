"""Records whose lines begin with a field's tag, as in MEDLINE, RIS and Web of Science."""

import re
from collections.abc import Collection, Iterator

from hanpane.formats.building import shown
from hanpane.formats.sources.source import Malformed, Source, check_size


class Record(dict[str, list[str]]):
    """For each tag, the lines of its values."""

    def first(self, *tags: str) -> str:
        """Return the text under the first of these tags that has any."""
        return next(filter(None, (" ".join(filter(None, self.get(tag, ()))) for tag in tags)), "")


def ended_records(source: Source, field: re.Pattern[str], openers: Collection[str], example: str) -> Iterator[Record]:
    """Yield each record from an opening tag to its ER line. A line without a tag continues the one above."""
    record: Record | None = None
    lines: list[str] = []
    size = count = 0
    for line in source.lines():
        match = field.match(line.lstrip("\ufeff"))
        tag = match[1] if match else None
        if record is None:
            if not match or tag not in openers:
                # Providers put notes between records, but a record's own fields do not belong there.
                if tag in ("TI", "T1", "AB", "N2"):
                    raise Malformed(f"expected a record to begin, as with {example!r}, but found {shown(line.strip())}")
                continue
            record, size = Record(), 0
        elif tag == "ER":
            yield record
            record, count = None, count + 1
            continue
        elif tag in openers and tag in record:
            raise Malformed("a record begins here, but the one before has no ER line")
        if match:
            lines = record.setdefault(match[1], [])
        lines.append(line.lstrip("\ufeff")[match.end() if match else 0 :].strip())
        check_size(size := size + len(line))
    if record is not None:
        raise Malformed("the last record stops before its ER line; the file is cut off")
    if not count and source.head_text().strip():
        raise Malformed(f"found no record; one begins as {example!r} does")
