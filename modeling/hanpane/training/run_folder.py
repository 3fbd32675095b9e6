"""The folder that a run writes. A finished model in it is replaced only when asked, and only by a finished one."""

import gc
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hanpane.errors import InputError
from hanpane.formats import atomic_write, refuse_overwriting
from hanpane.models.lexicon import NAMES_FILE
from hanpane.runtimes.model_folder import CONFIG_FILE, EXPORT_FOLDER, SKIM_FILE, reading
from hanpane.training.recipe import without_retired

_HOW_TO_OVERWRITE = "choose another folder, or add --overwrite (overwrite=true for a recipe)"


class RunFolder:
    """Checkpoints go into `checkpoints`. The model is made in `draft`, and then moves up into the folder itself."""

    def __init__(self, path: str, *, overwrite: bool) -> None:
        self.path = Path(path)
        self.overwrite = overwrite
        self.curves = self.path / "tensorboard"
        self.checkpoints = self.path / "checkpoints"
        self.draft = self.checkpoints / "draft"
        self._identity = self.checkpoints / "run.json"
        self._finished = self.checkpoints / "finished"

    @property
    def has_finished_draft(self) -> bool:
        return self._finished.exists()

    def check(self, inputs: Sequence[str | None]) -> None:
        """Refuse at once, rather than after the data is read."""
        refuse_overwriting([self.path], inputs)
        for path in map(Path, filter(None, inputs)):
            if path.resolve() in self.path.resolve().parents and not (path / CONFIG_FILE).exists():
                raise InputError(
                    path, f"a resumed run would read {self.path} as data; put the model outside this folder"
                )
        if self.overwrite or not self.path.exists() or self.has_finished_draft:
            return
        if (self.path / CONFIG_FILE).exists():
            raise InputError(self.path, f"this folder already holds a model; {_HOW_TO_OVERWRITE}")
        if set(self.path.iterdir()) - {self.checkpoints, self.curves}:
            raise InputError(self.path, f"this folder holds other files; {_HOW_TO_OVERWRITE}")

    def claim(self, identity: dict[str, Any]) -> None:
        """Keep the checkpoints if they are of this same run."""
        text = json.dumps(identity, indent=2, default=str)
        if any(self.checkpoints.glob("checkpoint-*")):
            with reading(self._identity):
                earlier = json.loads(self._identity.read_bytes()) if self._identity.exists() else {}
            if "model" in earlier:
                earlier["model"] = without_retired(earlier["model"])
            # A key that only a later release knows has its default value, and changes nothing.
            differing = _differences(earlier, json.loads(text)) if earlier else ["origin"]
            if not differing:
                return
            if not self.overwrite:
                cause = f"these are from a run that differs in {differing[0]}"
                raise InputError(self.checkpoints, f"{cause}; to start anew, {_HOW_TO_OVERWRITE}")
            shutil.rmtree(self.checkpoints)
        with atomic_write(self._identity) as file:
            file.write(text.encode())

    def finish_draft(self) -> None:
        gc.collect()  # Windows cannot rename the folder while a model that was scored still maps its files
        self.draft.rename(self._finished)

    def install(self) -> None:
        """Without its config a folder is no model, so that goes first and comes back last. A rerun can repeat this."""
        for name in (CONFIG_FILE, NAMES_FILE, SKIM_FILE):
            (self.path / name).unlink(missing_ok=True)
        shutil.rmtree(self.path / EXPORT_FOLDER, ignore_errors=True)
        shutil.copytree(self._finished, self.path, ignore=shutil.ignore_patterns(CONFIG_FILE), dirs_exist_ok=True)
        with atomic_write(self.path / CONFIG_FILE) as file:
            file.write((self._finished / CONFIG_FILE).read_bytes())
        self._finished.rename(self.draft)
        shutil.rmtree(self.checkpoints)


def _differences(earlier: dict[Any, Any], now: dict[Any, Any], prefix: str = "") -> list[str]:
    differing = []
    for key, value in earlier.items():
        if isinstance(value, dict) and isinstance(now.get(key), dict) and key not in ("model", "training"):
            differing += _differences(value, now[key], f"{prefix}{key}.")
        elif isinstance(value, list) and isinstance(now.get(key), list) and len(value) == len(now[key]):
            differing += _differences(dict(enumerate(value)), dict(enumerate(now[key])), f"{prefix}{key}.")
        elif value != now.get(key):
            differing.append(f"{prefix}{key}")
    return differing
