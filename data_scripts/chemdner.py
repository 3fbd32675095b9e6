"""Write CHEMDNER as Parquet with a dataset card: python data_scripts/chemdner.py --source DIR -o data/chemdner"""

import argparse

from hanpane.corpora.chemdner import CARD, PUBLISHERS_ARCHIVE, Chemdner
from hanpane.corpora.publishing import add_output_options, publish

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--source", default=PUBLISHERS_ARCHIVE, help="a folder, or an archive's path or URL (default: %(default)s)"
)
add_output_options(parser)
args = parser.parse_args()
publish(Chemdner, CARD, args, source=args.source)
