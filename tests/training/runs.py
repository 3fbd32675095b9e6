"""Stopping a run, and looking into its processes."""

import json
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from ..launching import two_ranks

TRAIN = Path(__file__).parents[2] / "examples" / "train.py"
_WATCHED = """
import hashlib, json, pathlib, runpy
from hanpane.training.trainer import TaggerTrainer

def train(self, **arguments):
    self.args.load_best_model_at_end = False  # or the ranks would agree by reading one file
    super(TaggerTrainer, self).train(**arguments)
    weights = {{k: hashlib.md5(v.numpy().tobytes()).hexdigest() for k, v in self.model.state_dict().items()}}
    report = {{"weights": weights, "log": self.state.log_history, "world": self.args.world_size}}
    pathlib.Path({folder!r}, f"rank{{self.args.process_index}}.json").write_text(json.dumps(report))

TaggerTrainer.train = train
runpy.run_path({script!r})
"""


class Stopped(BaseException):
    pass


@contextmanager
def stopped_in(owner, name, call=1):
    """Expect the block to die on entering the `call`th call of a function."""
    original, calls = getattr(owner, name), count(1)

    def dying(*args, **kwargs):
        if next(calls) == call:
            raise Stopped
        return original(*args, **kwargs)

    with patch.object(owner, name, dying), pytest.raises(Stopped):
        yield


def train_on_two_ranks(recipe, folder, *overrides):
    """Give each rank's report. The model is in `folder / "model"`."""
    script = folder / "watched.py"
    script.write_text(_WATCHED.format(folder=str(folder), script=str(TRAIN)))
    two_ranks(script, recipe, f"output_dir={folder / 'model'}", *overrides)
    reports = [json.loads((folder / f"rank{rank}.json").read_text()) for rank in (0, 1)]
    assert [report["world"] for report in reports] == [2, 2]
    return reports
