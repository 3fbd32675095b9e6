"""Options that several commands share."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from hanpane import DEFAULT_MODEL
from hanpane.documents import Document
from hanpane.formats import INPUT_FORMATS, read_documents

if TYPE_CHECKING:
    from hanpane.tagging.tagger import Tagger


def add_input_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=INPUT_FORMATS, help="by default, each file's name and first lines decide")
    group.add_argument("--encoding", default="utf-8", help="of text files (default: %(default)s)")
    group.add_argument("--columns", type=_names, metavar="A,B", help="the fields that hold the text")
    group.add_argument("--id-column", metavar="NAME", help="the field that holds the id")
    group.add_argument("--keep-columns", type=_names, metavar="A,B", help="further fields to carry into the output")


def _names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",")]


def read_inputs(
    paths: Iterable[str | PathLike[str]], args: argparse.Namespace, annotated: bool = False
) -> Iterator[Document]:
    for path in paths:
        yield from read_documents(
            path,
            format=args.format,
            encoding=args.encoding,
            columns=args.columns,
            id_column=args.id_column,
            keep_columns=args.keep_columns,
            annotated=annotated,
            exclude=model_inputs(args),
        )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("tagging")
    group.add_argument("--model", help="a folder or a Hub id (default: the bundled model)")
    group.add_argument("--revision", help="the branch, tag or commit of a model on the Hub")
    group.add_argument("--link", action="store_true", help="add identifiers, preferred names and structures")
    group.add_argument("--index", metavar="FOLDER", help="link with an index that `hanpane index` built")
    group.add_argument(
        "--dictionary",
        action="append",
        metavar="FILE",
        help="your own names, to find or to ignore: CSV, TSV or .xlsx; implies --link; may be repeated",
    )
    group.add_argument("--threshold", type=float, default=0.0, metavar="P", help="the lowest confidence to keep")
    group.add_argument(
        "--two-letter-abbreviations",
        action=argparse.BooleanOptionalAction,
        help='always carry definitions such as "dopamine (DA)" through the document (default: as the model was taught)',
    )
    group.add_argument("--runtime", choices=("auto", "onnx", "torch"), default="auto")
    group.add_argument("--device", default="auto", help="cpu, cuda, cuda:1 ... (default: the CPU)")
    group.add_argument("--threads", type=int, metavar="N", help="batches to work on at once")
    group.add_argument("--processes", type=int, metavar="N", help="instead of threads (default: on over four cores)")


def make_tagger(args: argparse.Namespace) -> "Tagger":
    from hanpane.tagging.parallel import MOST_PROCESSES, MOST_THREADS, available_cores
    from hanpane.tagging.tagger import Tagger

    processes = args.processes
    if processes is None:
        cores = available_cores()
        processes = min(cores, MOST_PROCESSES) if cores > MOST_THREADS and args.threads is None else 1
    names = ("link", "index", "threshold", "two_letter_abbreviations", "runtime", "device", "threads")
    given = [name for name in ("dictionary", "revision") if getattr(args, name) is not None]
    settings = {name: getattr(args, name) for name in (*names, *given)}
    return Tagger(args.model or DEFAULT_MODEL, processes=processes, **settings)


def model_inputs(args: argparse.Namespace) -> list[str | Path | None]:
    """The files and folders that `add_model_options` can make a command read, for `refuse_overwriting`."""
    given = [getattr(args, name, None) for name in ("model", "index", "dictionary")]
    places = [place for value in given for place in (value if isinstance(value, list) else [value])]
    return [*places, Path(DEFAULT_MODEL).parent]


def with_progress(documents: Iterable[Document]) -> Iterable[Document]:
    """Count documents on a terminal, once the work has taken a second."""
    if not sys.stderr.isatty():
        return documents
    from tqdm import tqdm

    return tqdm(documents, unit=" documents", delay=1, smoothing=0.02)
