"""Write each mention with its two vectors, mu and the mention state, as JSON Lines."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from hanpane.cli.options import (
    add_input_options,
    add_model_options,
    make_tagger,
    model_inputs,
    read_inputs,
    with_progress,
)
from hanpane.errors import HanpaneError
from hanpane.formats import note_output, open_output, refuse_overwriting

if TYPE_CHECKING:
    from hanpane.tagging.embedding import MentionVectors
    from hanpane.tagging.tagger import Tagger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="files or folders; standard input if there is none")
    parser.add_argument("--text", action="append", help="embed this text's mentions; may be repeated")
    parser.add_argument("-o", "--output", type=Path, help="a .jsonl file (default: standard output)")
    add_mention_options(parser)


def add_mention_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--annotated", action="store_true", help="take the inputs' own mentions, and find none")
    add_input_options(parser)
    add_model_options(parser)


def embed_inputs(tagger: "Tagger", args: argparse.Namespace) -> Iterator["MentionVectors"]:
    from hanpane.tagging.embedding import embed_mentions

    documents = read_inputs(args.inputs or ["-"], args, annotated=args.annotated)
    return embed_mentions(tagger.finder, with_progress(documents if args.annotated else tagger.stream(documents)))


def run(args: argparse.Namespace) -> None:
    import orjson

    from hanpane.formats.records.fields import to_record
    from hanpane.tagging.embedding import embed_mentions

    output = None if args.output == Path("-") else args.output
    if args.text and (args.inputs or args.annotated):
        raise HanpaneError("--text goes with neither files nor --annotated")
    if not args.text and not args.inputs and sys.stdin.isatty():
        raise HanpaneError('there is nothing to embed; name a file, pipe text in, or use --text "..."')
    if output and output.suffix.lower() not in ("", ".jsonl", ".ndjson"):
        raise HanpaneError(f"cannot write {output}: vectors are written as JSON Lines, so name a .jsonl file")
    refuse_overwriting([output or "-"], [*(() if args.text else args.inputs or ["-"]), *model_inputs(args)])

    tagger = make_tagger(args)
    embedded = embed_mentions(tagger.finder, tagger.stream(args.text)) if args.text else embed_inputs(tagger, args)
    with open_output(output, "jsonl") as file:
        for vectors in embedded:
            record = to_record(vectors.document)
            for row, mu, state in zip(record["mentions"], vectors.mu, vectors.states, strict=True):
                row.update(mu=mu, state=state)
            file.write(orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))
    note_output(output, args.inputs)
