"""From raw text and gold annotations to a fast model: python examples/chain.py examples/configs/chain.yaml

It pretrains, trains the teachers, labels the text with them, and trains the student, which ends in an export and a
card. What is finished is kept, so the same command goes on after a stop.
"""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import yaml

from hanpane.training.recipe_file import read_recipe

path = Path(sys.argv[1])
chain = yaml.safe_load(path.read_bytes())
work, text = Path(chain["output_dir"]), chain["text"]
HANPANE = [sys.executable, "-m", "hanpane"]
TRAIN = [sys.executable, "-m", "accelerate.commands.launch", Path(__file__).with_name("train.py")]


def make(target, *command):
    if not target.exists():
        print(f"Making {target}", flush=True)
        if status := subprocess.run(list(map(str, command))).returncode:
            sys.exit(status)


def flags(options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def train(recipe, name, overrides):
    overrides = {**overrides, "output_dir": work / name}
    arguments = [f"{key}={json.dumps(value, default=str)}" for key, value in overrides.items()]
    make(work / name / "config.json", *TRAIN, path.parent / recipe, *arguments)
    return work / name


vectors = work / "word-vectors.txt.gz"
make(vectors, *HANPANE, "pretrain", "word-vectors", *text, *flags(chain["word_vectors"]), "-o", vectors)
size = chain["language_models"]["hidden_size"]
models = {way: work / f"lm-{size}-{way}.safetensors" for way in ("forward", "backward")}
make(models["backward"], *HANPANE, "pretrain", "language-models", *text, *flags(chain["language_models"]), "-o", work)

pretrained = {"lexicon.word_vectors": vectors, **{f"language_models.{way}": file for way, file in models.items()}}
teachers = [
    train(chain["teacher"], f"teacher-{seed}", {**pretrained, "training.seed": seed}) for seed in chain["seeds"]
]

labelled = work / "labelled.jsonl.gz"
make(labelled, *HANPANE, "label", *text, "--models", *teachers, "-o", labelled)

start = {"lexicon.word_vectors": vectors}
for recipe in chain["student"]:
    sources = [asdict(source) for source in read_recipe(path.parent / recipe).train]
    # The new labels take the place of the recipe's first model-labelled source.
    for source in [source for source in sources if source["labelled_by"]][:1]:
        source.update(
            paths=labelled, untyped=True, labelled_by=f"the vote of {len(teachers)} taggers with character LMs"
        )
    start = {"start_from": train(recipe, Path(recipe).stem, {**start, "train": sources})}
print("The student is in", start["start_from"])
