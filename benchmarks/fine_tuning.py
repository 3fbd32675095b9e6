"""What `hanpane train` gains and loses, with and without --forget: python benchmarks/fine_tuning.py -o runs/fine-tuning

It tunes on BC5CDR's training split: on the first four sentences in which the starting model has a chemical wrong, and
on the first abstracts. It reads sources/ (docs/sources.md), and keeps finished models.
"""

import argparse
import re
import sys
import time
from contextlib import redirect_stdout
from dataclasses import replace
from itertools import islice
from pathlib import Path

from hanpane import DEFAULT_MODEL, Document, Tagger
from hanpane.cli.main import main
from hanpane.evaluation.confidence import Confidences
from hanpane.evaluation.scores import score_documents
from hanpane.formats import read_documents, write_documents
from hanpane.training.recipe import Source
from hanpane.training.sources import load_source
from hanpane.training.windows import excerpt

SENTENCES = "4 sentences"
HEADER = ["tuned on", "BC5CDR chemicals", "BC5CDR diseases", "CHEMDNER", "calibration error, BC5CDR", "CHEMDNER"]


def bc5cdr(split: str) -> list[Document]:
    return list(read_documents(f"sources/bc5cdr/CDR_{split}Set.PubTator.txt", annotated=True))


def only(documents: list[Document], *, diseases: bool) -> list[Document]:
    return [replace(d, mentions=[m for m in d.mentions if (m.type == "Disease") == diseases]) for d in documents]


def f1(found: list[Document], gold: list[Document], *, diseases: bool = False) -> float:
    return 100 * score_documents(only(found, diseases=diseases), only(gold, diseases=diseases)).untyped.f1


def corrected_sentences(documents: list[Document], tagger: Tagger) -> list[Document]:
    def first_wrong(document: Document) -> Document | None:
        sentences = [
            excerpt(document, *found.span()) for found in re.finditer(r"\S.*?(\.(?= )|$)", document.text, re.M)
        ]
        marked = [sentence for sentence in sentences if any(m.type == "Chemical" for m in sentence.mentions)]
        return next((sentence for sentence in marked if f1(tagger.tag([sentence]), [sentence]) < 100), None)

    return list(islice(filter(None, map(first_wrong, documents)), 4))


def row(name: str, tagger: Tagger, seconds: str = "") -> None:
    on_bc5cdr, on_chemdner = tagger.tag(development), only(tagger.tag(chemdner), diseases=False)
    scores = f1(on_bc5cdr, development), f1(on_bc5cdr, development, diseases=True), f1(on_chemdner, chemdner)
    errors = (Confidences.collect(*pair) for pair in ((on_bc5cdr, development), (on_chemdner, chemdner)))
    cells = [name, *(f"{score:.1f}" for score in scores), *(f"{e.calibration_error:.3f}" for e in errors), seconds]
    print(f"| {' | '.join(cells)} |", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
parser.add_argument("--from", dest="start", default=DEFAULT_MODEL, metavar="MODEL")
parser.add_argument("--abstracts", type=int, nargs="*", default=[0, 30, 200], help=f"0 stands for the {SENTENCES}")
parser.add_argument("--ways", nargs="+", choices=("keep", "forget"), default=["keep", "forget"])
args = parser.parse_args()

training, development = bc5cdr("Training"), bc5cdr("Development")
splits = [f"sources/chemdner/{split}.abstracts.txt" for split in ("training", "development")]
chemdner = load_source(Source(splits, only_ids="examples/configs/chemdner-validation.txt"))
start = Tagger(args.start, threads=1)
print(f"| {' | '.join(HEADER)} | CPU seconds |", "|---|" + "--:|" * len(HEADER), sep="\n")
row("nothing", start)
for count in args.abstracts:
    data = args.output / f"{count}.jsonl"
    write_documents(training[:count] if count else corrected_sentences(training, start), data, "jsonl")
    for way in args.ways:
        model, options = args.output / f"{count}-{way}", ["--forget"] * (way == "forget")
        began, seconds = time.process_time(), ""
        if not (model / "config.json").exists():
            with redirect_stdout(sys.stderr):
                main(["train", "--data", str(data), "--from", args.start, "-o", str(model), *options])
            seconds = f"{time.process_time() - began:.0f}"
        name = f"{count} abstracts" if count else SENTENCES
        row(", ".join([name, *(f"`{option}`" for option in options)]), Tagger(model, threads=1), seconds)
