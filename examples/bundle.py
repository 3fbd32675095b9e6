"""Make a trained model the package's default: python examples/bundle.py MODEL"""

import shutil
import sys
from pathlib import Path

from hanpane import DEFAULT_MODEL
from hanpane.training.publishing import auto_classes, model_files

HEADER = '"""Stands for the module of this name in hanpane.models. A wheel and `hanpane publish` carry that one."""\n\n'

source, target = Path(sys.argv[1]), Path(DEFAULT_MODEL)
files = {name: path.read_bytes() for name, path in model_files(source).items() if path.suffix != ".py"}
for module, names in auto_classes(source).items():
    # Loading the config sets up the pipeline, as the real code's config does.
    pipeline = "import hanpane.auto\n" * (module == "configuration")
    files[f"{module}.py"] = f"{HEADER}{pipeline}from hanpane.models.{module} import {', '.join(names)}\n".encode()
shutil.rmtree(target, ignore_errors=True)
for name, content in files.items():
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    (target / name).write_bytes(content)
