"""What the commands that read tagged output share."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hanpane.compounds.tagged_files import holds_mentions
from hanpane.errors import HanpaneError
from hanpane.formats import output_format_of
from hanpane.formats.sources.overwriting import note_output, refuse_overwriting


def add_tagged_options(parser: argparse.ArgumentParser, formats: Sequence[str], piped: str) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="by default, standard output")
    parser.add_argument(
        "--to", choices=formats, help=f"by default, what the output's name says, a list on a terminal, or else {piped}"
    )
    parser.add_argument("--index", metavar="FOLDER", help="the index that the corpus was linked with, if your own")


@contextmanager
def guarded_output(
    output: str | None, tagged: Sequence[str], others: Sequence[str | None], *, has_mentions: bool
) -> Iterator[None]:
    """Keep an output from replacing an input, and from being counted as part of the corpus by the next command."""
    refuse_overwriting([output or "-"], [*tagged, *others])
    if output not in (None, "-") and any(Path(path).resolve() in Path(output).resolve().parents for path in tagged):
        if Path(output).exists() and holds_mentions(Path(output)):
            raise HanpaneError(f"{output} is an input, and would be overwritten; choose another output")
        if has_mentions or output_format_of(output) in ("jsonl", "parquet"):
            raise HanpaneError(f"{output} would be read as part of the corpus; write it outside the tagged folder")
    yield
    note_output(output, tagged)
