"""Publishing a model's folder. It needs no torch."""

import re
from os import PathLike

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


def publish_model(model: str | PathLike[str], repo_id: str, *, public: bool = False) -> str:
    """Upload the model's own files and nothing else that lies in its folder. Give the repository's address."""
    folder = ModelFolder(model)
    folder.lexicon()
    if not (folder.path / _TOKENIZER_FILE).exists():
        raise InputError(folder.path / _TOKENIZER_FILE, "this file is missing; save the tokenizer into the folder too")
    names = [CONFIG_FILE, WEIGHTS_FILE, LEXICON_FILE, _TOKENIZER_FILE, *_code_files(folder)]
    names += [name for name in (NAMES_FILE, SKIM_FILE, CARD_FILE, RECORD_FILE) if (folder.path / name).exists()]
    if folder.has_current_export():
        export = folder.path / EXPORT_FOLDER
        names += [f"{EXPORT_FOLDER}/{path.name}" for path in (*export.glob("*.onnx"), *export.glob("*.json"))]
    return upload(folder.path, names, repo_id, kind="model", public=public, retry=["hanpane", "publish"])


def _code_files(folder: ModelFolder) -> list[str]:
    """The modules that the config names, and all that they import."""
    waiting = ["tokenization", *(name.partition(".")[0] for name in folder.config.get("auto_map", {}).values())]
    modules: set[str] = set()
    while waiting:
        if (module := waiting.pop()) not in modules:
            modules.add(module)
            with reading(folder.path / f"{module}.py") as path:
                waiting += _RELATIVE_IMPORT.findall(path.read_text(encoding="utf-8"))
    return sorted(f"{module}.py" for module in modules)
