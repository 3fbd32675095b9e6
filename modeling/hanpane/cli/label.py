"""Label text by the vote of several models, to train a student on."""

import argparse
from pathlib import Path

from hanpane.cli.options import add_input_options, read_inputs, with_progress
from hanpane.errors import InputError
from hanpane.formats import note_output, write_documents


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="TEXT", help="files or folders")
    parser.add_argument("--models", nargs="+", required=True, metavar="MODEL", help="best an odd number of them")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new JSON Lines file, perhaps compressed")
    add_input_options(parser)


def run(args: argparse.Namespace) -> None:
    from hanpane.tagging.tagger import Tagger
    from hanpane.training.ensemble import label

    if args.output.exists():
        raise InputError(args.output, "this file exists; remove it, or choose another")
    taggers = [Tagger(model) for model in args.models]
    write_documents(with_progress(label(taggers, read_inputs(args.inputs, args))), args.output, "jsonl")
    note_output(args.output, args.inputs)
