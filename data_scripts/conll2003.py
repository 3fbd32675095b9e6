"""Write your copy of CoNLL-2003 as Parquet with a dataset card."""

import argparse

from hanpane.corpora.conll import CONLL_2003_CARD, Conll2003
from hanpane.corpora.publishing import add_output_options, publish

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--source", required=True, help="the folder of eng.train, eng.testa and eng.testb")
add_output_options(parser)
args = parser.parse_args()
publish(Conll2003, CONLL_2003_CARD, args, source=args.source)
