"""A model's folder, read without torch. Every failure names the file."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from hanpane.errors import InputError
from hanpane.models.lexicon import FORMAT_VERSION, LEXICON_FILE, NAMES_FILE, Lexicon
from hanpane.models.name_lists import NameLists
from hanpane.runtimes.settings import Settings
from hanpane.runtimes.skimming import Skimmer

CONFIG_FILE = "config.json"
WEIGHTS_FILE = "model.safetensors"
CARD_FILE = "README.md"
RECORD_FILE = "training.json"
SKIM_FILE = "skim.json"
EXPORT_FOLDER = "onnx"
EXPORT_RECORD = "export.json"
_MODEL_TYPES = ("hanpane", "mention2vec")
_HUB_FILES = ["*.json", "*.safetensors", "*.onnx", "*.py", "*.md"]
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@contextmanager
def reading(path: Path, *also: type[Exception]) -> Iterator[Path]:
    damage: tuple[type[Exception], ...] = (SafetensorError, ValueError, TypeError, AttributeError, *also)
    try:
        yield path
    except FileNotFoundError as error:
        raise InputError(path, "this file of the model is missing") from error
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except KeyError as error:
        raise InputError(path, f"the entry {error} is missing") from error
    except damage as error:
        raise InputError(path, f"the file is cut off or damaged ({' '.join(str(error).split())})") from error


class ModelFolder:
    """Takes a folder, or the id of a model on the Hugging Face Hub and perhaps a branch, tag or commit of it."""

    def __init__(self, model: str | PathLike[str], revision: str | None = None) -> None:
        self.path = _locate(model, revision)
        with reading(self.path / CONFIG_FILE) as path:
            self.config: dict[str, Any] = json.loads(path.read_bytes())
            if self.config.get("model_type") not in _MODEL_TYPES:
                raise InputError(path, f"the model type is {self.config.get('model_type')!r}, not one of hanpane's")
            if self.config["format_version"] > FORMAT_VERSION:
                raise InputError(path, "the model is in a newer format; upgrade hanpane to open it")
            self.settings = Settings.from_config(self.config)
        with self._weights():
            pass

    def tensor(self, name: str) -> np.ndarray:
        with self._weights() as weights:
            return weights.get_tensor(name)

    def lexicon(self) -> Lexicon:
        with reading(self.path / NAMES_FILE) as path:
            names = NameLists.load(path) if self.config.get("num_name_lists") else None
        with reading(self.path / LEXICON_FILE) as path:
            lexicon = Lexicon.load(path, names)
        if any(self.config.get(field) != size for field, size in lexicon.sizes.items()):
            raise InputError(path, f"its sizes differ from those in {CONFIG_FILE}, so it belongs to another model")
        return lexicon

    def export_record(self) -> dict[str, int]:
        """What ties an ONNX export to the weights that it was made from."""
        return {"format_version": FORMAT_VERSION, "weights_crc32": self._weights_checksum}

    def has_current_export(self) -> bool:
        path = self.path / EXPORT_FOLDER / EXPORT_RECORD
        with reading(path):
            return path.exists() and json.loads(path.read_bytes())["weights_crc32"] == self._weights_checksum

    def skimmer(self) -> Skimmer | None:
        """Like an export, it holds only for the weights that it was saved with: others may have learnt other types."""
        with reading(self.path / SKIM_FILE) as path:
            fields = json.loads(path.read_bytes()) if path.exists() else None
            if fields and fields["weights_crc32"] == self._weights_checksum:
                return Skimmer(frozenset(fields["ordinary"]), fields["reach"])
        return None

    def save_skimmer(self, skimmer: Skimmer) -> None:
        fields = {**self.export_record(), "reach": skimmer.reach, "ordinary": sorted(skimmer.ordinary)}
        (self.path / SKIM_FILE).write_text(json.dumps(fields, separators=(",", ":")), encoding="ascii")

    def fingerprint(self) -> list[int]:
        """Changes whenever the model does."""
        others = [self.path / name for name in (CONFIG_FILE, LEXICON_FILE, NAMES_FILE, SKIM_FILE)]
        return [self._weights_checksum, *(_checksum(path) for path in others if path.exists())]

    @contextmanager
    def _weights(self) -> Iterator[Any]:
        # Windows neither moves nor removes a file that is mapped, so it is mapped only while it is read.
        with reading(self.path / WEIGHTS_FILE) as path, safe_open(path, "numpy") as weights:
            yield weights

    @cached_property
    def _weights_checksum(self) -> int:
        return _checksum(self.path / WEIGHTS_FILE)


def _checksum(path: Path) -> int:
    checksum = 0
    with reading(path), path.open("rb") as file:
        while block := file.read(1 << 18):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _locate(model: str | PathLike[str], revision: str | None) -> Path:
    path = Path(model)
    if path.is_dir():
        if revision is not None:
            raise InputError(path, "a revision goes with a model on the Hub, and this is a folder")
        return path
    if path.exists():
        raise InputError(path, f"a model is a folder, the one that holds {CONFIG_FILE}")
    if isinstance(model, PathLike) or not _HUB_ID.fullmatch(model) or path.parent.is_dir():
        raise InputError(path, "there is no such model folder")
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(fspath(model), revision=revision, allow_patterns=_HUB_FILES))
    except Exception as error:  # the client raises its own errors and those of its HTTP library
        cause = str(error).strip().partition("\n")[0]
        raise InputError(model, f"there is no such folder, and the Hub did not give it ({cause})") from error
