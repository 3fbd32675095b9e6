"""Find every mention of a compound, under any of its names or salts, or of compounds with a substructure."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from hanpane.cli.tagged import add_tagged_options, guarded_output
from hanpane.compounds import MENTION_FORMATS, search_mentions, write_mentions
from hanpane.errors import HanpaneError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TAGGED [TAGGED ...] (COMPOUND | --substructure SMILES) [options]"
    parser.add_argument(
        "words",
        nargs="+",
        metavar="TAGGED ... COMPOUND",
        help="tagged files or folders of them, and then a name, id, CAS number, InChIKey or SMILES",
    )
    parser.add_argument("--substructure", metavar="SMILES", help="a SMILES or SMARTS, in place of a compound")
    parser.add_argument("--exact", action="store_true", help="leave out the compound's parent and other salts")
    parser.add_argument("--dictionary", action="append", metavar="FILE", help="look the compound up here first")
    add_tagged_options(parser, MENTION_FORMATS, piped="jsonl")


def run(args: argparse.Namespace) -> None:
    tagged = list(args.words)
    query = tagged.pop() if args.substructure is None else None
    if not tagged:
        raise HanpaneError("name the tagged file and then a compound: hanpane search tagged.parquet imatinib")
    options = {name: getattr(args, name) for name in ("substructure", "exact", "index", "dictionary")}
    with guarded_output(args.output, tagged, [args.index, *(args.dictionary or ())], has_mentions=True):
        write_mentions(_saying_if_none(search_mentions(tagged, query, **options)), args.output, args.to)


def _saying_if_none(rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    row = None
    for row in rows:
        yield row
    if row is None:
        print("No mentions were found.", file=sys.stderr)
