"""Write any CoNLL column files as Parquet with a dataset card."""

import argparse
from dataclasses import replace

from hanpane.corpora.conll import CONLL_CARD, Conll
from hanpane.corpora.publishing import add_output_options, publish

SPLITS = ("train", "validation", "test")
CARD_FIELDS = ("title", "credit", "terms", "license")

parser = argparse.ArgumentParser(description=__doc__)
for split in SPLITS:
    parser.add_argument(f"--{split}", nargs="+", action="extend", metavar="FILE", help="this split's files or folders")
for field in CARD_FIELDS:
    parser.add_argument(f"--{field}", default=getattr(CONLL_CARD, field), help="for the card")
parser.add_argument("--never-redistribute", action="store_true", help="say so in the card, and refuse public pushes")
add_output_options(parser)
args = parser.parse_args()

splits = {split: paths for split in SPLITS if (paths := getattr(args, split))}
if not splits:
    parser.error("give at least one of --train, --validation and --test")
texts = {field: getattr(args, field) for field in CARD_FIELDS}
publish(Conll, replace(CONLL_CARD, **texts, may_redistribute=not args.never_redistribute), args, splits=splits)
