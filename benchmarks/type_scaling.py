"""Whole-model decoding speed of Mention2Vec and its typed baseline as the number of types grows.

    python benchmarks/type_scaling.py TRAIN.conll TEST.conll -o docs/images/type-scaling.png

The decoder passes over words that are certainly outside any mention, so speed depends on the weights. Each model is
therefore trained, for the same few steps, on TRAIN with its rarer types folded into one. Times are CPU times.
"""

import argparse
import statistics
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import torch
from matplotlib.figure import Figure

from hanpane import Document, Tagger
from hanpane.evaluation.scores import score_documents
from hanpane.formats import read_documents, write_documents
from hanpane.training.recipe import Recipe, Source
from hanpane.training.run import train

SYSTEMS = {"Mention2Vec": {}, "BiLSTM-CRF": {"mention_hidden_size": 0}}
REST = "other"


def fold(documents: list[Document], types: list[str]) -> list[Document]:
    kept = set(types)
    return [
        replace(document, mentions=[m if m.type in kept else replace(m, type=REST) for m in document.mentions])
        for document in documents
    ]


def trained(folder: Path, documents: list[Document], model: dict, steps: int) -> Tagger:
    if not (folder / "model.safetensors").exists():
        data = folder.with_name(f"{folder.name}.conll")
        write_documents(documents, data, "conll")
        training = {
            "max_steps": steps,
            "per_device_train_batch_size": 16,
            "learning_rate": 0.01,
            "save_strategy": "no",
            "report_to": [],
            "disable_tqdm": True,
        }
        sources = [Source([str(data)])]
        model = {"dropout": 0.1, "spacing_size": 4, **model}
        train(Recipe(str(folder), sources, model_type="mention2vec", model=model, window_words=64, training=training))
    return Tagger(folder, runtime="torch", device="cpu", threads=1)


def plot(speeds: dict[tuple[str, int], float], sizes: list[int], path: Path) -> None:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, marker in zip(SYSTEMS, "os", strict=True):
        axes.plot(sizes, [speeds[name, size] / 1000 for size in sizes], marker=marker, label=name)
    axes.set(xscale="log", xlabel="types", ylabel="thousand words a CPU second", ylim=(0, None))
    axes.set_xticks(sizes, map(str, sizes))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("-o", "--output", type=Path, help="where to draw the plot")
    parser.add_argument("--types", type=int, nargs="+", default=[4, 18, 125])
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--documents", type=int, default=100, help="of TEST, to time")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--models", type=Path, default=Path("runs/type-scaling"), help="where the models are kept")
    args = parser.parse_args()
    torch.set_num_threads(1)

    training, test = (list(read_documents(path, annotated=True)) for path in (args.train, args.test))
    ranked = [name for name, _ in Counter(m.type for d in training + test for m in d.mentions).most_common()]
    if max(args.types) > len(ranked):
        parser.error(f"these files have only {len(ranked)} types")
    test = test[: args.documents]
    words = sum(len(document.words) for document in test)

    taggers, scores = {}, {}
    for size in args.types:
        types = [*ranked[: size - 1], REST]
        for name, fields in SYSTEMS.items():
            folder = args.models / f"{name}-{size}-types-{args.steps}-steps"
            taggers[name, size] = trained(folder, fold(training, types), {"mention_types": types, **fields}, args.steps)
            scores[name, size] = score_documents(taggers[name, size].tag(test), fold(test, types))  # a warm-up too

    # Taking turns spreads any drift of the machine over all the models.
    seconds = {key: [] for key in taggers}
    for _ in range(args.repeats):
        for key, tagger in taggers.items():
            start = time.process_time()
            tagger.tag(test)
            seconds[key].append(time.process_time() - start)
    speeds = {key: words / statistics.median(times) for key, times in seconds.items()}

    print(f"{len(test)} documents, {words:,} words\n")
    print("| types | model | words a CPU second | times the baseline | mentions found | untyped F1 |")
    print("|--:|---|--:|--:|--:|--:|")
    for (name, size), speed in speeds.items():
        found, ratio = scores[name, size].untyped, speed / speeds["BiLSTM-CRF", size]
        print(f"| {size} | {name} | {speed:,.0f} | {ratio:.1f} | {found.predicted:,} | {100 * found.f1:.1f} |")
    if args.output:
        plot(speeds, args.types, args.output)


if __name__ == "__main__":
    main()
