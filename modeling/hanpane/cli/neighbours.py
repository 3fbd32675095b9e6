"""Show the mentions of a corpus that lie nearest to those of a query, each in its sentence."""

import argparse
import json
import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hanpane.cli.embed import add_mention_options, embed_inputs
from hanpane.cli.options import make_tagger, model_inputs
from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.evaluation.tables import printable
from hanpane.formats import refuse_overwriting

if TYPE_CHECKING:
    from hanpane.tagging.tagger import Tagger

# Systematic names hold double square brackets, but hardly ever double braces.
_MARKED = re.compile(r"\{\{(.+?\}*)\}\}", re.DOTALL)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="the corpus: files or folders")
    parser.add_argument(
        "-q",
        "--query",
        action="append",
        required=True,
        help="a sentence, for each name that the model finds in it or that you mark as {{name}}; may be repeated",
    )
    parser.add_argument("-n", "--count", type=int, default=5, help="neighbours of each (default: %(default)s)")
    parser.add_argument(
        "--vector", choices=("state", "mu"), default="state", help="mu has one number a type (default: %(default)s)"
    )
    parser.add_argument("--repeats", action="store_true", help="let one name appear several times")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each name of the queries")
    add_mention_options(parser)


def run(args: argparse.Namespace) -> None:
    import numpy as np

    from hanpane.formats.sentences import sentence_spans
    from hanpane.tagging.embedding import embed_mentions
    from hanpane.tagging.neighbours import find_neighbours, sentence_around

    if args.count < 1:
        raise HanpaneError(f"--count must be at least 1, not {args.count}")
    refuse_overwriting(["-"], [*args.inputs, *model_inputs(args)])
    tagger = make_tagger(args)
    types = tagger.finder.settings.mention_types
    if args.vector == "mu" and len(types) == 1:
        raise HanpaneError("this model has one type, so mu is one number and tells no mentions apart; use the state")
    vector = "mu" if args.vector == "mu" else "states"
    queries = list(embed_mentions(tagger.finder, (_query(text, tagger) for text in args.query)))
    rows = np.concatenate([getattr(query, vector) for query in queries])
    if not rows.any(axis=1).all():
        raise HanpaneError("a name marked as {{name}} has no words")
    found = find_neighbours(
        rows, embed_inputs(tagger, args), vector=vector, count=args.count, distinct=not args.repeats
    )
    if not found[0]:
        raise HanpaneError(f"there are no mentions in {', '.join(args.inputs)}")

    asked = [(q.document, m, mu) for q in queries for m, mu in zip(q.document.mentions, q.mu, strict=True)]
    for (document, mention, mu), neighbours in zip(asked, found, strict=True):
        context = sentence_around(document, mention, sentence_spans(document))
        record = _record(replace(mention, type=mention.type or types[mu.argmax()]), *context)
        record["neighbours"] = [
            {"cosine": round(n.cosine, 4), "document": n.document, **_record(n.mention, n.before, n.after)}
            for n in neighbours
        ]
        sys.stdout.buffer.write((json.dumps(record) if args.json else _view(record)).encode(errors="replace") + b"\n")


def _query(text: str, tagger: "Tagger") -> Document:
    pieces = _MARKED.split(text)
    if len(pieces) == 1:
        [document] = tagger.tag([text])
        if not document.mentions:
            raise HanpaneError(f"the model finds no name in {text!r}; mark one as {{{{name}}}}")
        return document
    document = Document("query", pieces[0])
    for name, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        document.mentions.append(Mention(len(document.text), len(document.text) + len(name), name, ""))
        document.text += name + rest
    return document


def _record(mention: Mention, before: str, after: str) -> dict[str, Any]:
    place = {"start": mention.start, "end": mention.end}
    return {**place, "text": mention.text, "type": mention.type, "before": before, "after": after}


def _view(record: dict[str, Any]) -> str:
    width = max(len(neighbour["type"]) for neighbour in record["neighbours"])
    lines = ["{before}⟦{text}⟧{after}  ({type})".format_map(record)]
    for neighbour in record["neighbours"]:
        lines.append(
            "  {cosine:6.3f}  {type:{width}}  {before}⟦{text}⟧{after}  ({document})".format(**neighbour, width=width)
        )
    return "\n".join(map(printable, lines)) + "\n"
