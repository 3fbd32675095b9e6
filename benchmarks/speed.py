"""Time hanpane and its peers side by side, on the same cores and the same abstracts."""

import argparse
import json
import os
import sys
import tempfile
from bisect import bisect
from itertools import accumulate, chain, cycle, islice
from pathlib import Path

from processes import HANPANE, run, write_jsonl, write_texts

import hanpane
from hanpane.formats import read_documents
from hanpane.models.words import split_words

SYSTEMS = Path(__file__).parent / "systems"
PUBMED_ABSTRACTS = 38_000_000


def tagging(texts, scratch, peers):
    """Abstracts a second. Slow peers get a sample, and their loading time is not counted."""
    everything = write_texts(scratch / "all.jsonl", texts)

    def whole_process(*command, **options):
        return len(texts) / run(*command, **options).seconds

    def once_loaded(count, command):
        sample = write_texts(scratch / "sample.jsonl", texts[:: len(texts) // count][:count])
        return count / float(run(*command(sample)).last_line)

    def pipeline(model):
        return lambda sample: (sys.executable, SYSTEMS / "transformers_pipeline.py", sample, model)

    tag = *HANPANE, "tag", everything, "--device", "cpu"
    in_python = "import hanpane, json, sys; hanpane.Tagger().tag(json.loads(row)['text'] for row in open(sys.argv[1]))"
    spacy = peers, SYSTEMS / "spacy_cnn.py", everything
    return {
        "hanpane tag": whole_process(*tag, repeats=3),
        "hanpane tag --link": whole_process(*tag, "--link", repeats=3),
        "Tagger": whole_process(sys.executable, "-c", in_python, everything, repeats=3, CUDA_VISIBLE_DEVICES=""),
        "pipeline with our model": once_loaded(min(1000, len(texts)), pipeline(hanpane.DEFAULT_MODEL)),
        "spaCy CNN": max(whole_process(*spacy, count, OMP_NUM_THREADS="1") for count in {1, os.cpu_count()}),
        "BERT-base pipeline": once_loaded(50, pipeline("dslim/bert-base-NER")),
        "Flair": once_loaded(20, lambda sample: (peers, SYSTEMS / "flair_tagger.py", "tag", sample)),
    }


def start_up(texts, scratch, peers):
    """Seconds."""
    return {
        "one sentence": run(*HANPANE, "tag", "--text", "We added 2,4-dinitrophenol.", repeats=5).seconds,
        "importing transformers": run(sys.executable, "-c", "from transformers import BertModel", repeats=3).seconds,
    }


def kinds(texts, scratch, peers, others=()):
    """Megabytes of text a second, whole process, on up to 8 MB of each kind of text. Then milliseconds a call."""
    figures = {}
    for name, sample in {"abstracts": texts, **{Path(path).name: _texts_of(path) for path in others}}.items():
        path, size = write_texts(scratch / "kind.jsonl", sample), sum(map(len, sample)) / 1e6
        figures[name] = size / run(*HANPANE, "tag", path, repeats=3).seconds
    sentences = write_texts(scratch / "short.jsonl", (text.partition("\n")[0] for text in texts[:2000]))
    for name, python in (("Tagger", sys.executable), ("spaCy", peers)):
        figures[f"one title a call, {name}"] = float(run(python, SYSTEMS / "one_a_call.py", name, sentences).last_line)
    return figures


def _texts_of(path):
    texts = [document.text for document in read_documents(path)]
    return texts[: bisect(list(accumulate(map(len, texts))), 8e6)]


def training(texts, scratch, peers):
    """Words a second, on batches of 32 windows of 128 words."""
    words = list(islice(chain.from_iterable(split_words(text).forms for text in texts), 8 * 32 * 128))
    rows = write_jsonl(scratch / "rows.jsonl", ({"words": words[i : i + 128]} for i in range(0, len(words), 128)))
    return {
        "hanpane": len(words) / float(run(sys.executable, SYSTEMS / "hanpane_training.py", rows).last_line),
        "Flair": len(words) / float(run(peers, SYSTEMS / "flair_tagger.py", "train", rows).last_line),
    }


def crf(texts, scratch, peers):
    """Milliseconds a batch."""
    return {name: 1000 * time for name, time in json.loads(run(peers, SYSTEMS / "crfs.py").last_line).items()}


def scaling(texts, scratch, peers):
    """Seconds and peak megabytes as inputs grow."""
    inputs = {
        f"{count:,} abstracts": write_texts(scratch / f"{count}.jsonl", islice(cycle(texts), count))
        for count in (10_000, 100_000)
    }
    prose = "\n".join(texts)
    for size in (1, 10):
        for name, unit in (("document", prose), ("word", "chloro")):
            text = (unit * (size * 10**6 // len(unit) + 1))[: size * 10**6]
            inputs[f"{size} MB {name}"] = write_texts(scratch / f"{name}{size}.jsonl", [text])
    runs = {name: run(*HANPANE, "tag", path, "--device", "cpu") for name, path in inputs.items()}
    return {
        f"{name}, {unit}": value
        for name, done in runs.items()
        for unit, value in zip(("s", "MB"), done[:2], strict=True)
    }


def gpu(texts, scratch, peers):
    """Abstracts a second on the first GPU, whole process, and what that means for all of PubMed."""
    count = 200_000
    path = write_texts(scratch / "gpu.jsonl", islice(cycle(texts), count))
    rate = count / run(*HANPANE, "tag", path, "--device", "cuda").seconds
    return {"hanpane tag": rate, "hours for 38 million abstracts": PUBMED_ABSTRACTS / rate / 3600}


PARTS = {part.__name__: part for part in (tagging, kinds, start_up, training, crf, scaling, gpu)}
RATIOS = {
    "tagging": [
        ("hanpane tag", "spaCy CNN"),
        ("hanpane tag", "BERT-base pipeline"),
        ("pipeline with our model", "BERT-base pipeline"),
        ("hanpane tag", "hanpane tag --link"),
    ],
    "kinds": [("one title a call, spaCy", "one title a call, Tagger")],
    "start_up": [("one sentence", "importing transformers")],
    "training": [("hanpane", "Flair")],
    "crf": [("their loss", "our loss"), ("their decoding", "our decoding")],
    "scaling": [("10 MB document, s", "1 MB document, s"), ("10 MB word, s", "1 MB word, s")],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", help="files of abstracts, in any format; the first 5,000 are used")
    parser.add_argument("--others", nargs="+", default=(), help="files of other kinds of text, for the part `kinds`")
    parser.add_argument("--peers", default=sys.executable, help="a Python that has spaCy, Flair and pytorch-crf")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=[name for name in PARTS if name != "gpu"])
    parser.add_argument("-o", "--output", type=Path, help="also write the figures as JSON, for plot.py")
    args = parser.parse_args()

    texts = [document.text for document in islice(chain.from_iterable(map(read_documents, args.inputs)), 5000)]
    results = {}
    for name in args.parts:
        with tempfile.TemporaryDirectory() as scratch:
            further = [args.others] if name == "kinds" else []
            figures = results[name] = PARTS[name](texts, Path(scratch), args.peers, *further)
        ratios = {f"{top} / {bottom}": figures[top] / figures[bottom] for top, bottom in RATIOS.get(name, ())}
        print(f"\n{name}: {PARTS[name].__doc__}")
        for label, value in (figures | ratios).items():
            print(f"  {label:50}{value:12,.2f}", flush=True)
    if args.output:
        args.output.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
