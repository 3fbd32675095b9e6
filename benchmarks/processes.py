"""Timing whole processes."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

HANPANE = [sys.executable, "-m", "hanpane"]
# A child's peak memory starts at its parent's, so a small process of its own launches each command.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss / 1024}")
sys.exit(status != 0)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    last_line: str


def run(*command: object, repeats: int = 1, **environment: str) -> Run:
    """Give the median of `repeats` runs, each from a cold process."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as scratch, Path(scratch, "output").open("w+b") as output:
            usage = Path(scratch, "usage")
            launcher = [sys.executable, "-S", "-c", _LAUNCHER, usage, *map(str, command)]
            done = subprocess.run(launcher, stdout=output, stderr=subprocess.PIPE, env=os.environ | environment)
            if done.returncode:
                sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode()}")
            output.seek(max(output.seek(0, os.SEEK_END) - 1000, 0))
            last_line = output.read().decode(errors="replace").strip().rpartition("\n")[2]
            runs.append(Run(*map(float, usage.read_text().split()), last_line))
    return sorted(runs)[len(runs) // 2]


def write_jsonl(path: Path, rows: Iterable[dict]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def write_texts(path: Path, texts: Iterable[str]) -> Path:
    return write_jsonl(path, ({"id": str(number), "text": text} for number, text in enumerate(texts)))
