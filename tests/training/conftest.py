import json
import re
from random import Random

import pytest
import yaml

from ..tiny import SIZES

NAMES = {"DRUG": ["aspirin", "folic acid", "warfarin"], "ILLNESS": ["gout", "renal failure", "asthma"]}


def write_annotated(path, count, seed=0):
    random = Random(seed)
    with path.open("w") as file:
        for number in range(count):
            drug, illness = (random.choice(names) for names in NAMES.values())
            text = random.choice([f"We gave {drug} for {illness}.", f"Their {illness} eased after {drug}."])
            mentions = [
                {"start": found.start(), "end": found.end(), "type": kind}
                for kind, name in zip(NAMES, (drug, illness), strict=True)
                for found in re.finditer(name, text)
            ]
            file.write(json.dumps({"id": str(number), "text": text, "mentions": mentions}) + "\n")
    return path


@pytest.fixture(scope="session")
def annotated(tmp_path_factory):
    return write_annotated(tmp_path_factory.mktemp("data") / "notes.jsonl", 40)


@pytest.fixture(scope="session")
def small_recipe(annotated):
    fields = {
        "output_dir": "unused",
        "model": {**SIZES, "mention_hidden_size": 3, "dropout": 0.1, "word_dropout": 0.1},
        "train": [{"paths": str(annotated), "name": "Notes", "credit": "the tests", "labelled_by": "a pattern"}],
        "validation": {"paths": str(write_annotated(annotated.with_name("held.jsonl"), 7, seed=1))},
        "window_words": 16,
        "noise": {"upper_case": 0.2},
        "training": {
            "max_steps": 60,
            "learning_rate": 0.05,
            "per_device_train_batch_size": 4,
            **dict.fromkeys(("save_steps", "eval_steps", "logging_steps"), 15),
        },
    }
    path = annotated.with_name("recipe.yaml")
    path.write_text(yaml.safe_dump(fields))
    return path
