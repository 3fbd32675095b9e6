"""Language models' states on disk, where every run that has the same models and reads the same text finds them."""

import hashlib
from collections.abc import Iterator, MutableMapping
from pathlib import Path

from safetensors.torch import load, save
from torch import Tensor

from hanpane.formats import atomic_write
from hanpane.models.character_lm import ContextualStrings, StateCache
from hanpane.runtimes.model_folder import reading
from hanpane.training.recipe import LanguageModels

_SUFFIX = ".safetensors"


def state_cache(strings: ContextualStrings, settings: LanguageModels | None, precision: str) -> StateCache:
    room = int((settings or LanguageModels).cache_gb * 1e9)
    if not (settings and settings.cache_folder):
        return StateCache(room)
    # The embeddings go by the lexicon's characters, so this tells alphabets apart too.
    models = hashlib.sha256(save(strings.state_dict())).hexdigest()[:16]
    rows = StateFolder(Path(settings.cache_folder, f"{models}-{precision}"))
    return StateCache(room - sum(rows.file(key).stat().st_size for key in rows), rows)


class StateFolder(MutableMapping[bytes, Tensor]):
    """A file for each row, which appears whole. So runs can share the folder at the same time."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def file(self, key: bytes) -> Path:
        return self.path / f"{key.hex()}{_SUFFIX}"

    def __contains__(self, key: object) -> bool:
        return isinstance(key, bytes) and self.file(key).exists()

    def __getitem__(self, key: bytes) -> Tensor:
        with reading(self.file(key)) as path:
            return load(path.read_bytes())["states"]

    def __setitem__(self, key: bytes, states: Tensor) -> None:
        with atomic_write(self.file(key), tidy=False) as file:
            file.write(save({"states": states}))

    def __delitem__(self, key: bytes) -> None:
        self.file(key).unlink()

    def __iter__(self) -> Iterator[bytes]:
        return (bytes.fromhex(path.stem) for path in self.path.glob(f"[0-9a-f]*{_SUFFIX}"))

    def __len__(self) -> int:
        return sum(1 for _ in self)
