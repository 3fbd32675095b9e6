"""Train a recipe at each point of its grid, and rank the runs on the validation data.

    python examples/grid.py examples/configs/mention2vec-grid.yaml [KEY=VALUE ...]

A grid file names a recipe and lists values for some of its keys. KEY=VALUE holds for every run, and takes that key out
of the grid; KEY=[A,B] gives a key of the grid other values. Finished runs are kept, so a stopped search goes on.
"""

import json
import subprocess
import sys
import zlib
from itertools import product
from pathlib import Path

import yaml

from hanpane.training.recipe_file import read_recipe
from hanpane.training.record import read_record

path = Path(sys.argv[1])
search = yaml.safe_load(path.read_bytes())
recipe, grid = path.parent / search["recipe"], search["grid"]
common = ["test=[]"]  # a search must not see the test split
for argument in sys.argv[2:]:
    key, _, text = argument.partition("=")
    if key == "output_dir":
        search[key] = text
    elif key in grid:
        grid[key] = value if isinstance(value := yaml.safe_load(text), list) else [value]
    else:
        common.append(argument)

if not ((shared := read_recipe(recipe, common)).validation or shared.hold_out):
    sys.exit(f"{recipe}: a search needs validation or hold_out")
results = []
for values in product(*grid.values()):
    # YAML reads Python's 1e-05 as text, so each value is written as YAML would write it.
    point = [f"{key}={yaml.safe_dump(value).splitlines()[0]}" for key, value in zip(grid, values, strict=True)]
    # The checksum keeps a run of an edited recipe from passing for this one.
    checksum = zlib.crc32(repr(read_recipe(recipe, [*common, *point])).encode())
    folder = Path(search["output_dir"], f"{','.join(point)}-{checksum:08x}")
    if not (folder / "config.json").exists():
        train = [sys.executable, Path(__file__).with_name("train.py"), recipe]
        subprocess.run([*train, *common, *point, f"output_dir={json.dumps(str(folder))}"], check=True)
    (scores,) = read_record(folder)["results"]  # the run's own, which are by sentence if it trained so
    results.append((scores.get("typed_f1", scores["f1"]), folder))

print("typed F1  model")
for f1, folder in sorted(results, reverse=True):
    print(f"{f1:8.2f}  {folder}")
