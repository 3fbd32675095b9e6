"""Running a page of the manual in this process, which has already imported the large libraries."""

import re
import shlex
from pathlib import Path

from hanpane.cli.main import main

ROOT = Path(__file__).parents[2]


def read_page(page):
    return (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")


def run_samples(text, folder, monkeypatch):
    """Run the Python and the `hanpane` commands in order, and give the names that they define."""
    (folder / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(folder)
    names = {}
    for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", text, re.M | re.S):
        if language == "python":
            exec(code, names)
            continue
        for program, *arguments in (shlex.split(line, comments=True) for line in code.splitlines()):
            assert program == "hanpane"
            main(arguments)
    return names
