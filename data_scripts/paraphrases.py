"""Write paraphrase pairs as Parquet with a card: python data_scripts/paraphrases.py --text T --synonyms S -o DIR"""

import argparse

from hanpane.corpora.paraphrases import CARD, Paraphrases
from hanpane.corpora.publishing import add_output_options, publish

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--text", nargs="+", required=True, help="files or folders of text")
parser.add_argument("--synonyms", nargs="+", required=True, help="PubChem's CID-Synonym file, or other synonym sources")
parser.add_argument("--count", type=int, default=100_000, help="the most pairs to write (default: %(default)s)")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--held-out", type=float, default=0.0, metavar="SHARE", help="of compounds, to keep for testing")
add_output_options(parser)
args = parser.parse_args()
settings = {name: getattr(args, name) for name in ("text", "synonyms", "count", "seed", "held_out")}
publish(Paraphrases, CARD, args, **settings)
