"""Publishing a model's folder. It needs no torch."""

import json
import re
from os import PathLike
from pathlib import Path

import hanpane.models
from hanpane.errors import InputError
from hanpane.hub import upload
from hanpane.models.lexicon import LEXICON_FILE, NAMES_FILE
from hanpane.runtimes.model_folder import (
    CARD_FILE,
    CONFIG_FILE,
    EXPORT_FOLDER,
    RECORD_FILE,
    SKIM_FILE,
    WEIGHTS_FILE,
    ModelFolder,
    reading,
)

_TOKENIZER_FILE = "tokenizer_config.json"
_RELATIVE_IMPORT = re.compile(r"^\s*from \.(\w+) import", re.MULTILINE)
_PACKAGE_IMPORT = re.compile(r"^from hanpane\.models\.", re.MULTILINE)


def publish_model(model: str | PathLike[str], repo_id: str, *, public: bool = False) -> str:
    """Upload the model's own files and nothing else that lies in its folder. Give the repository's address."""
    return upload(Path(model), model_files(model), repo_id, kind="model", public=public, retry=["hanpane", "publish"])


def model_files(model: str | PathLike[str]) -> dict[str, Path]:
    """Where to find each file of a folder that loads without the package."""
    folder = ModelFolder(model)
    folder.lexicon()
    if not (folder.path / _TOKENIZER_FILE).exists():
        raise InputError(folder.path / _TOKENIZER_FILE, "this file is missing; save the tokenizer into the folder too")
    names = [CONFIG_FILE, WEIGHTS_FILE, LEXICON_FILE, _TOKENIZER_FILE]
    names += [name for name in (NAMES_FILE, SKIM_FILE, CARD_FILE, RECORD_FILE) if (folder.path / name).exists()]
    if folder.has_current_export():
        export = folder.path / EXPORT_FOLDER
        names += [f"{EXPORT_FOLDER}/{path.name}" for path in (*export.glob("*.onnx"), *export.glob("*.json"))]
    return {name: folder.path / name for name in names} | _code_files(folder.path)


def auto_classes(folder: Path) -> dict[str, list[str]]:
    """The classes that the config and the tokenizer name for remote code, by module."""
    classes: dict[str, list[str]] = {}
    for name in (CONFIG_FILE, _TOKENIZER_FILE):
        with reading(folder / name) as path:
            for entry in json.loads(path.read_bytes()).get("auto_map", {}).values():
                for reference in filter(None, [entry] if isinstance(entry, str) else entry):
                    module, _, class_name = reference.partition(".")
                    classes.setdefault(module, []).append(class_name)
    return classes


def _code_files(folder: Path) -> dict[str, Path]:
    """The modules of the auto classes, and all that they import. The package's take the place of mere re-exports."""
    waiting = [f"{module}.py" for module in auto_classes(folder)]
    own = [folder / name for name in waiting]
    if not all(path.exists() and not _PACKAGE_IMPORT.search(path.read_text(encoding="utf-8")) for path in own):
        folder = Path(hanpane.models.__file__).parent
    files: dict[str, Path] = {}
    while waiting:
        if (name := waiting.pop()) not in files:
            files[name] = folder / name
            with reading(files[name]) as path:
                waiting += [f"{module}.py" for module in _RELATIVE_IMPORT.findall(path.read_text(encoding="utf-8"))]
    return files
