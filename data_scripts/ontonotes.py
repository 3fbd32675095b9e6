"""Write the named entities of your copy of OntoNotes as Parquet with a dataset card."""

import argparse

from hanpane.corpora.conll import ONTONOTES_CARD, OntoNotes
from hanpane.corpora.publishing import add_output_options, publish

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--source", required=True, help="the folder above train, development and test")
parser.add_argument("--language", default="english", choices=["english", "chinese", "arabic"])
parser.add_argument("--genre", help="one genre, such as nw for newswire (default: all)")
add_output_options(parser)
args = parser.parse_args()
publish(OntoNotes, ONTONOTES_CARD, args, source=args.source, language=args.language, genre=args.genre)
