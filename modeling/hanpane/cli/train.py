"""Train on your own annotations, with your own types. Run it again to resume a stopped run."""

import argparse

from hanpane import DEFAULT_MODEL
from hanpane.errors import HanpaneError
from hanpane.formats.catalogue import ANNOTATED_FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", nargs="+", required=True, metavar="FILE", help="annotated files or folders")
    parser.add_argument("-o", "--output", metavar="FOLDER", help="for the new model")
    parser.add_argument(
        "--from",
        dest="start_from",
        default=DEFAULT_MODEL,
        metavar="MODEL",
        help='a folder or a Hub id to start from, or "nothing" (default: the bundled model)',
    )
    parser.add_argument("--revision", help="the branch, tag or commit of that model, if it is on the Hub")
    parser.add_argument(
        "--forget", action="store_true", help="fit the data alone, without keeping what that model knows"
    )
    parser.add_argument("--validation", nargs="+", metavar="FILE", help="default: a tenth of 100 documents or more")
    parser.add_argument("--types", type=lambda names: names.split(","), metavar="A,B", help="learn these types only")
    parser.add_argument("--format", choices=ANNOTATED_FORMATS)
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument(
        "--columns", type=lambda names: names.split(","), metavar="A,B", help="the fields with the text"
    )
    parser.add_argument("--steps", type=int, help="default: about 15 passes over the data")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--check", action="store_true", help="only list the annotations that cannot be learnt as given")
    parser.add_argument("--overwrite", action="store_true", help="replace a model that the output folder holds")
    parser.add_argument("--push", metavar="USER/NAME", help="upload the finished model to the Hub")
    parser.add_argument("--public", action="store_true", help="let that repository be public (default: private)")


def run(args: argparse.Namespace) -> None:
    if not (args.output or args.check):
        raise HanpaneError("name a folder for the new model with -o")
    if args.public and not args.push:
        raise HanpaneError("--public goes with --push USER/NAME")
    if args.steps is not None and args.steps < 1:
        raise HanpaneError("--steps must be at least 1")

    from hanpane.training.annotations import describe_problems, find_problems
    from hanpane.training.fine_tuning import fine_tuning_recipe
    from hanpane.training.recipe import Push, Recipe, Source
    from hanpane.training.run import train
    from hanpane.training.sources import load_source
    from hanpane.training.vocabulary import starting_lexicon

    def source(paths: list[str]) -> Source:
        return Source(paths, format=args.format, encoding=args.encoding, columns=args.columns, types=args.types)

    documents = load_source(source(args.data))
    recipe: Recipe = fine_tuning_recipe(
        source(args.data),
        documents,
        start_from=None if args.start_from == "nothing" else args.start_from,
        revision=args.revision,
        forget=args.forget,
        validation=source(args.validation) if args.validation else None,
        steps=args.steps,
        seed=args.seed,
        output_dir=args.output or "",
        overwrite=args.overwrite,
        push=Push(args.push, args.public) if args.push else None,
    )
    if args.check:
        problems = find_problems(documents, starting_lexicon(recipe, [documents], []), recipe.window_words)
        lines = list(describe_problems(problems, ", ".join(args.data), examples=None))
        print(*lines or ["Every annotation can be learnt as it is."], sep="\n")
    else:
        train(recipe)
