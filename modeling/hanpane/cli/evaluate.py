"""Score a model, or a file of predictions, against gold annotations."""

import argparse
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hanpane.cli.options import (
    add_input_options,
    add_model_options,
    make_tagger,
    model_inputs,
    read_inputs,
    with_progress,
)
from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.evaluation.matching import match_by_id, resolve_types, some, types_in, without_types
from hanpane.formats import INPUT_FORMATS, read_documents, refuse_overwriting

if TYPE_CHECKING:
    from hanpane.evaluation.confidence import Confidences
    from hanpane.evaluation.coverage import KnownNames


@dataclass
class _System:
    name: str
    documents: list[Document]
    types: set[str]  # all that it can predict, as far as is known


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", nargs="+", metavar="GOLD", help="annotated files or folders")
    parser.add_argument("--predictions", metavar="P", help="score these annotations, matched by id, and run no model")
    parser.add_argument("--predictions-format", choices=INPUT_FORMATS, metavar="FORMAT", help="--format is the gold's")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")

    group = parser.add_argument_group("what to score")
    group.add_argument("--types", type=_names, action="extend", metavar="A,B", help="the gold types to keep")
    group.add_argument(
        "--predicted-types", type=_names, action="extend", metavar="A,B", help="likewise, of predictions"
    )
    group.add_argument("--ids", metavar="FILE", help="only the documents with these ids, one a line")
    group.add_argument("--except-ids", metavar="FILE", help="all but these")

    group = parser.add_argument_group("analyses")
    second = group.add_mutually_exclusive_group()
    second.add_argument("--against-model", metavar="M", help="a second system, to test the difference")
    second.add_argument("--against-predictions", metavar="P", help="the same, from a file")
    group.add_argument("--train", action="append", default=[], metavar="FILE", help="its names are covered; repeatable")
    group.add_argument("--synonyms", metavar="FOLDER", help="synonym tables, whose names are covered")
    group.add_argument("--errors", action="store_true", help="sort the wrong spans by kind")
    group.add_argument("--examples", type=_count, default=3, metavar="N", help="of each kind (default: %(default)s)")
    group.add_argument("--thresholds", action="store_true", help="precision and recall at each confidence threshold")
    group.add_argument("--plot", type=Path, metavar="FILE", help="draw them, as .png, .svg or .pdf")
    group.add_argument(
        "--resamples", type=_count, default=2000, metavar="N", help="to bootstrap (default: %(default)s)"
    )
    group.add_argument("--seed", type=_count, default=0, help="of the resampling")
    add_input_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from hanpane.evaluation.report import compare
    from hanpane.evaluation.tables import render

    if args.model and args.predictions:
        raise HanpaneError("give either --model or --predictions; for a second system, use --against-model")
    if not 0 <= args.threshold <= 1:
        raise HanpaneError(f"the threshold must be between 0 and 1, not {args.threshold}")
    if args.plot:
        from hanpane.evaluation.plot import picture_format, plot_precision_recall

        picture_format(args.plot)

    given = (args.predictions, args.against_predictions, args.against_model, args.ids, args.except_ids, args.synonyms)
    refuse_overwriting([args.plot, "-"], [*args.gold, *args.train, *given, *model_inputs(args)])
    gold, is_chosen = _read_gold(args)
    left_out = types_in(gold) - resolve_types(args.types, types_in(gold), "the gold data") if args.types else set()
    gold = without_types(gold, left_out)
    sources = [(args.model, args.predictions)]
    if args.against_model or args.against_predictions:
        sources.append((args.against_model, args.against_predictions))
    systems = [_read(path, gold, is_chosen, args) if path else _tag(model, gold, args) for model, path in sources]
    for system in systems:
        kept = resolve_types(args.predicted_types or system.types, system.types, system.name) - left_out
        system.documents = without_types(system.documents, system.types - kept)

    known = _known_names(chain(gold, *(system.documents for system in systems)), args)
    report, *others = (_report(system, gold, known, args) for system in systems)
    if others:
        first, second = (system.documents for system in systems)
        report["against"] = others[0]
        report["comparison"] = compare(first, second, gold, resamples=args.resamples, seed=args.seed)
    curves = {system.name: _confidences(system, gold) for system in systems if args.plot}
    print(json.dumps(report, indent=2) if args.json else render(report))
    if curves:
        plot_precision_recall(curves, args.plot)


def _read_gold(args: argparse.Namespace) -> tuple[list[Document], Callable[[Document], bool]]:
    only, excepted = (_read_ids(path) if path else set() for path in (args.ids, args.except_ids))

    def is_chosen(document: Document) -> bool:
        return (not args.ids or document.id in only) and document.id not in excepted

    everything = list(read_inputs(args.gold, args, annotated=True))
    ids = {document.id for document in everything}
    if absent := sorted(only - ids):
        raise InputError(args.ids, f"these ids are not in the gold data: {some(absent)}")
    if excepted and not excepted & ids:
        raise InputError(args.except_ids, f"none of these ids is in the gold data: {some(sorted(excepted))}")
    gold = list(filter(is_chosen, everything))
    if not gold:
        raise InputError(", ".join(args.gold), "there are no documents to score")
    return gold, is_chosen


def _read_ids(path: str) -> set[str]:
    lines = (line for document in read_documents(path, format="text") for line in document.text.splitlines())
    return set(map(str.strip, lines)) - {""}


def _tag(model: str | None, gold: list[Document], args: argparse.Namespace) -> _System:
    tagger = make_tagger(argparse.Namespace(**vars(args) | {"model": model}))
    documents = list(with_progress(tagger.stream(gold)))
    return _System(
        model or "the bundled model", documents, {*tagger.finder.settings.mention_types, *types_in(documents)}
    )


def _read(path: str, gold: list[Document], is_chosen: Callable[[Document], bool], args: argparse.Namespace) -> _System:
    found = list(filter(is_chosen, read_documents(path, format=args.predictions_format, annotated=True)))
    documents = match_by_id(found, gold, path, ", ".join(args.gold))
    system = _System(path, documents, types_in(documents))
    if args.threshold and system.types:
        _confidences(system, gold)  # refuses mentions without scores
        system.documents = [
            replace(d, mentions=[m for m in d.mentions if (m.score or 0) >= args.threshold]) for d in documents
        ]
    return system


def _known_names(documents: Iterable[Document], args: argparse.Namespace) -> "KnownNames | None":
    from hanpane.evaluation.coverage import KnownNames

    def names() -> Iterator[str]:
        for path in args.train:
            yield from (m.text for document in read_documents(path, annotated=True) for m in document.mentions)
        if args.synonyms:
            from hanpane.indexing.sources import chemical_names

            yield from (name for _, name in chemical_names(args.synonyms))

    return KnownNames.among(documents, names()) if args.train or args.synonyms else None


def _report(
    system: _System, gold: list[Document], known: "KnownNames | None", args: argparse.Namespace
) -> dict[str, Any]:
    from hanpane.evaluation.coverage import recall_by_coverage
    from hanpane.evaluation.report import summarise

    report = {"system": system.name, **summarise(system.documents, gold, resamples=args.resamples, seed=args.seed)}
    if args.link or args.index:
        report["linking"] = _linking(system, gold, args)
    if known:
        report["coverage"] = recall_by_coverage(system.documents, gold, known)
    if args.thresholds:
        curve = _confidences(system, gold).curve()
        report["thresholds"] = [{"threshold": threshold, **counts.to_dict()} for threshold, counts in curve.items()]
    if args.errors:
        from hanpane.evaluation.mistakes import mistakes_by_kind

        report["errors"] = mistakes_by_kind(system.documents, gold, known, args.examples)
    return report | {"notes": list(_notes(system, types_in(gold), args))}


def _linking(system: _System, gold: list[Document], args: argparse.Namespace) -> dict[str, Any]:
    from hanpane.evaluation.linking import score_gold_mentions, score_links
    from hanpane.linking.linker import Linker

    if system.types and all(m.ids is None for document in system.documents for m in document.mentions):
        raise InputError(system.name, "these predictions have no ids; make them with `hanpane tag --link`")
    linker = Linker(args.index)
    counts = score_links(system.documents, gold, linker.is_current)
    if not counts.gold:
        raise InputError(", ".join(args.gold), "no mention here has a MeSH id that the index knows, which --link needs")
    return {"end_to_end": counts.to_dict(), "on_gold_spans": score_gold_mentions(gold, linker).to_dict()}


def _confidences(system: _System, gold: list[Document]) -> "Confidences":
    from hanpane.evaluation.confidence import Confidences

    if confidences := Confidences.collect(system.documents, gold):
        return confidences
    raise InputError(system.name, 'thresholds need predicted mentions, each with a "score" from 0 to 1')


def _notes(system: _System, gold_types: set[str], args: argparse.Namespace) -> Iterator[str]:
    if not gold_types:
        yield "the gold documents have no mentions."
    elif system.types and not system.types & gold_types:
        yield "the gold data and the predictions share no class names, so only the untyped figures mean anything."
    elif gold_types <= system.types and (more := sorted(types_in(system.documents) - gold_types)):
        yield (
            f"the predicted types {some(more)} are not in the gold data. If it leaves them unmarked, "
            "name the ones to score with --predicted-types."
        )
    if system.types and (foreign := sorted(gold_types - system.types)) and len(gold_types) > 1 and not args.types:
        yield (
            f"the gold types {some(foreign)} are never predicted under those names. If this system is not meant to "
            "find some of them, name the ones to score with --types."
        )


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)
