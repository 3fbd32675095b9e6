"""Make a trained model the package's default: python examples/bundle.py MODEL"""

import os
import shutil
import sys
from pathlib import Path

import hanpane.models
from hanpane import DEFAULT_MODEL

target, code = Path(DEFAULT_MODEL), Path(hanpane.models.__file__).parent
shutil.rmtree(target, ignore_errors=True)
shutil.copytree(sys.argv[1], target, ignore=shutil.ignore_patterns("checkpoints", "tensorboard", "*.py"))
# Links keep one copy of the code in the repository. A wheel gets real files.
for module in code.glob("[!_]*.py"):
    (target / module.name).symlink_to(os.path.relpath(module, target))
