"""Train a model from a recipe: accelerate launch examples/train.py RECIPE.yaml [KEY=VALUE ...]"""

import sys

from hanpane.training.recipe import read_recipe
from hanpane.training.run import train

train(read_recipe(sys.argv[1], sys.argv[2:]))
