"""Make a table with one row for each compound, from what `hanpane tag --link` wrote."""

import argparse

from hanpane.cli.tagged import add_tagged_options, guarded_output
from hanpane.compounds import COMPOUND_FORMATS, list_compounds, write_compounds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tagged", nargs="+", metavar="TAGGED", help="tagged files, or folders of them")
    add_tagged_options(parser, COMPOUND_FORMATS, piped="csv")
    parser.add_argument("--parents", action="store_true", help="count salts, ions and hydrates as their parent")


def run(args: argparse.Namespace) -> None:
    with guarded_output(args.output, args.tagged, [args.index], has_mentions=False):
        write_compounds(list_compounds(args.tagged, parents=args.parents, index=args.index), args.output, args.to)
