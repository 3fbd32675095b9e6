"""The one build step that pyproject.toml cannot state."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithModelCode(build_py):
    """Give the bundled model a copy of its code, so that its folder also loads where the package is absent."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            package = Path(self.build_lib, "hanpane")
            for module in package.glob("models/[!_]*.py"):
                shutil.copyfile(module, package / "bundled" / "model" / module.name)


setup(cmdclass={"build_py": BuildWithModelCode})
