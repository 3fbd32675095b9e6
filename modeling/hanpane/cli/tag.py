"""Find the chemical names in files, folders, standard input or --text."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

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
from hanpane.tagging.ranks import Rank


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
    named_format = output_format_of(output) if output else None
    format = args.to or named_format or ("terminal" if on_terminal else "jsonl")

    is_one_folder = len(args.inputs) == 1 and Path(args.inputs[0]).is_dir() and format != "brat"  # a folder already
    if is_one_folder and output and (output.is_dir() or not (named_format or output.exists())):
        _tag_corpus(args, output, format)
        return
    refuse_overwriting([output or "-"], [*(() if args.text else args.inputs or ["-"]), *model_inputs(args)])
    if Rank.from_environment().of > 1:
        raise HanpaneError("several processes can only share a folder: hanpane tag FOLDER -o OUTPUT_FOLDER")

    texts: Iterable[str | Document] = args.text or read_inputs(args.inputs or ["-"], args)
    documents = make_tagger(args).stream(texts)
    write_documents(documents if on_terminal else with_progress(documents), output, format)
    note_output(output, args.inputs)


def _tag_corpus(args: argparse.Namespace, output: Path, format: str) -> None:
    from hanpane.runtimes.model_folder import ModelFolder
    from hanpane.tagging.corpus import Corpus, folder_digest

    tagger = make_tagger(args)
    options = ("format", "encoding", "columns", "id_column", "link", "threshold", "two_letter_abbreviations", "runtime")
    settings = {
        "version": __version__,
        "model": ModelFolder(args.model or DEFAULT_MODEL).fingerprint(),
        "index": args.index and folder_digest(Path(args.index)),
        **{name: getattr(args, name) for name in options},
    }
    corpus = Corpus(Path(args.inputs[0]), output, format, settings, Rank.from_environment())
    failures = 0
    for error in corpus.tag(lambda path: read_inputs([path], args), lambda texts: with_progress(tagger.stream(texts))):
        failures += 1
        print(f"hanpane: {error}", file=sys.stderr)
    summary = f"{corpus.written} tagged, {corpus.current} already up to date, {failures} failed"
    if failures:
        raise HanpaneError(f"files: {summary}")
    print(f"Files: {summary}", file=sys.stderr)
