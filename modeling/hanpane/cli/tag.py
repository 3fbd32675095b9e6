"""Find the chemical names in files, folders, standard input or --text."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from hanpane import DEFAULT_MODEL, __version__
from hanpane.allocator import keep_freed_memory
from hanpane.cli.options import (
    add_input_options,
    add_model_options,
    make_tagger,
    model_inputs,
    read_inputs,
    with_progress,
)
from hanpane.documents import Document
from hanpane.errors import HanpaneError
from hanpane.formats import OUTPUT_FORMATS, note_output, output_format_of, refuse_overwriting, write_documents
from hanpane.formats.catalogue import checked_output_format
from hanpane.formats.reading import Reader
from hanpane.formats.sources.overwriting import file_digest
from hanpane.formats.sources.source import Options
from hanpane.tagging.ranks import Rank

if TYPE_CHECKING:
    from hanpane.tagging.tagger import Tagger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="files or folders; standard input if there is none")
    parser.add_argument("--text", action="append", help="tag this text; may be repeated")
    parser.add_argument(
        "-o", "--output", help="a file; or, for a folder of inputs, a folder that gets one output for each of them"
    )
    parser.add_argument(
        "--to",
        choices=OUTPUT_FORMATS,
        help="by default, what the output's name says, a highlighted view on a terminal, and otherwise jsonl",
    )
    add_input_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    keep_freed_memory()
    if args.text is not None and args.inputs:
        raise HanpaneError("give either --text or files, not both")
    if args.text is None and not args.inputs and sys.stdin.isatty():
        raise HanpaneError('there is nothing to tag; name a file, pipe text in, or use --text "..."')
    if any(text != text.encode(errors="replace").decode() for text in args.text or ()):
        raise HanpaneError("--text holds bytes that are not UTF-8; save the text in a file, and name its --encoding")
    output = None if args.output in (None, "-") else Path(args.output)
    on_terminal = output is None and sys.stdout.isatty()
    format = checked_output_format(output, args.to) or ("terminal" if on_terminal else "jsonl")
    named_format = output and output_format_of(output)

    is_one_folder = len(args.inputs) == 1 and Path(args.inputs[0]).is_dir() and format != "brat"  # a folder already
    if is_one_folder and output and (output.is_dir() or not (named_format or output.exists())):
        _tag_corpus(args, output, format)
        return
    refuse_overwriting([output or "-"], [*(() if args.text else args.inputs or ["-"]), *model_inputs(args)])
    if Rank.from_environment().of > 1:
        raise HanpaneError("several processes can only share a folder: hanpane tag FOLDER -o OUTPUT_FOLDER")

    texts: Iterable[str | Document] = args.text or read_inputs(args.inputs or ["-"], args)
    documents = make_tagger(args).stream(texts)
    if output is None and args.text is None and args.inputs in ([], ["-"]):
        documents = _flushing(documents)
    write_documents(documents if on_terminal else with_progress(documents), output, format)
    note_output(output, args.inputs)


def _flushing(documents: Iterable[Document]) -> Iterator[Document]:
    """A program that feeds the pipe may wait for each answer."""
    for document in documents:
        yield document
        sys.stdout.buffer.flush()


def _tag_corpus(args: argparse.Namespace, output: Path, format: str) -> None:
    from hanpane.tagging.corpus import Corpus

    tagger = make_tagger(args)
    reader = Reader(Options(args.encoding, args.columns, args.id_column, False, args.keep_columns or ()), args.format)
    corpus = Corpus(
        Path(args.inputs[0]),
        output,
        format,
        _settings(args, tagger),
        Rank.from_environment(),
        reader,
        model_inputs(args),
    )
    failures = 0
    for error in corpus.tag(lambda texts: with_progress(tagger.stream(texts))):
        failures += 1
        print(f"hanpane: {error}", file=sys.stderr)
    summary = f"{corpus.written} tagged, {corpus.current} already up to date, {failures} failed"
    if failures or (not corpus.written + corpus.current and Rank.from_environment().of == 1):
        raise HanpaneError(f"files: {summary}")
    print(f"Files: {summary}", file=sys.stderr)


def _settings(args: argparse.Namespace, tagger: "Tagger") -> dict[str, object]:
    """Everything besides an input that decides its output. Files count by their contents."""
    from hanpane.linking.store import BUNDLED_INDEX
    from hanpane.runtimes.model_folder import ModelFolder
    from hanpane.tagging.corpus import folder_digest

    options = ("format", "encoding", "columns", "id_column", "keep_columns", "threshold", "two_letter_abbreviations")
    indexes = (BUNDLED_INDEX, args.index) if args.link or args.index or args.dictionary else ()
    return {
        "version": __version__,
        "model": ModelFolder(args.model or DEFAULT_MODEL, args.revision).fingerprint(),
        "runtime and device": tagger.finder.runtime.kind,
        "indexes": [folder_digest(Path(index)) for index in indexes if index],
        "dictionaries": [file_digest(Path(path)) for path in args.dictionary or ()],
        **{name: getattr(args, name) for name in options},
    }
