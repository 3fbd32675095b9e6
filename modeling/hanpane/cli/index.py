"""Build a synonym index for linking, or show what one covers."""

import argparse
from pathlib import Path

from hanpane.errors import HanpaneError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        type=Path,
        metavar="SOURCE",
        help="files from PubChem, MeSH, ChEBI, DrugBank, FDA or EPA, a folder of them, or your own list of names",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="where to write the index")
    parser.add_argument("--with-bundled", action="store_true", help="turn to the bundled index for all other names")
    parser.add_argument(
        "--min-names", type=int, default=1, metavar="N", help="leave out PubChem compounds that have fewer names"
    )
    parser.add_argument("--encoding", default="utf-8", help="of your own lists (default: %(default)s)")
    parser.add_argument(
        "--show", nargs="?", const="", metavar="FOLDER", help="only print the coverage of an index, or the bundled one"
    )


def run(args: argparse.Namespace) -> None:
    from hanpane.linking.store import BUNDLED_INDEX, Store

    if args.show is not None and not args.sources and not args.output:
        coverage = Store(Path(args.show or BUNDLED_INDEX)).manifest.get("coverage", {})
    elif args.show is None and args.sources and args.output:
        from hanpane.indexing.build import build_index

        coverage = build_index(
            args.sources, args.output, min_names=args.min_names, with_bundled=args.with_bundled, encoding=args.encoding
        )
    else:
        raise HanpaneError("give either sources and a folder to write (hanpane index names.csv -o my-index), or --show")
    for field, count in coverage.items():
        share = "" if field in ("names", "identities") else f"{count / coverage['identities']:8.1%}"
        print(f"{field:<12}{count:>10,}{share}")
