"""The `sh` and `python` samples of the manual, and the examples, run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from accelerate.commands.config.config_args import load_config_from_file

from hanpane.training.recipe_file import read_recipe

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
# Files that other scripts read, or that are laid over a recipe.
NOT_RECIPES = {"chain.yaml", "gpu.yaml", "mention2vec-paper-grid.yaml", "mention2vec-grid.yaml"}


def run(folder, *command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(command, cwd=folder, env={**os.environ, "PATH": path}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    "page", ["formats", "tagging", "linking", "abbreviations", "training", "several-gpus", "publishing", "index"]
)
def test_a_pages_samples_run(page, tmp_path, hub):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", (ROOT / f"docs/{page}.md").read_text(), re.M | re.S)
    assert blocks
    for language, command in (("sh", ["bash", "-euo", "pipefail", "-c"]), ("python", [sys.executable, "-c"])):
        run(tmp_path, *command, "\n".join(code for kind, code in blocks if kind == language))


def test_the_counting_example():
    counted = run(ROOT, sys.executable, EXAMPLES / "tag_and_count.py", EXAMPLES / "abstract.txt")
    assert re.match(r"4\tStreptozo\w+\tMESH:D013311\n", counted, re.I)


def test_every_recipe_and_launcher_config_loads():
    recipes = [read_recipe(path) for path in EXAMPLES.glob("configs/**/*.yaml") if path.name not in NOT_RECIPES]
    assert len({recipe.output_dir for recipe in recipes}) == len(recipes) > 10
    configs = [load_config_from_file(str(path)) for path in EXAMPLES.glob("accelerate/*.yaml")]
    assert sorted((config.num_machines, config.num_processes) for config in configs) == [(1, 1), (1, 4), (2, 8)]


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
