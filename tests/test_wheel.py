"""The package as users get it."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
OFFLINE = """
import sys
sys.path.insert(0, sys.argv[1])
sys.addaudithook(lambda event, _: sys.exit(f"used the network: {event}") if event.startswith("socket.") else None)
import hanpane.cli.main
assert hanpane.DEFAULT_MODEL.startswith(sys.argv[1])
hanpane.cli.main.main(["tag", "--link", "--text", "We added urea."])
"""


def test_the_wheel_holds_the_whole_package_and_tags_offline(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "modeling", source / "modeling", True, shutil.ignore_patterns("__pycache__", "*.egg-info"))
    files = {path.relative_to(source / "modeling").as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "setup.py", "LICENSE", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert files <= set(wheel.namelist())
        for module in (ROOT / "modeling/hanpane/models").glob("[!_]*.py"):
            assert wheel.read(f"hanpane/bundled/model/{module.name}") == module.read_bytes()
        for folder, limit in (("model", 25e6), ("index", 40e6)):
            assert (
                sum(entry.file_size for entry in wheel.infolist() if f"/bundled/{folder}/" in entry.filename) <= limit
            )
        wheel.extractall(tmp_path / "site")

    result = subprocess.run([sys.executable, "-c", OFFLINE, tmp_path / "site"], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert "CID:1176" in json.loads(result.stdout)["mentions"][0]["ids"]
