"""Train a model from a recipe: accelerate launch examples/train.py RECIPE.yaml [KEY=VALUE ...]"""

import argparse
import sys

from hanpane import HanpaneError
from hanpane.training.recipe_file import read_recipe
from hanpane.training.run import train

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("recipe")
parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as training.seed=2 or overwrite=true")
args = parser.parse_args()
try:
    train(read_recipe(args.recipe, args.overrides))
except HanpaneError as error:
    sys.exit(f"hanpane: {error}")
