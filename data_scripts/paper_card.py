"""Make one card for the systems of a paper, from their run folders.

python data_scripts/paper_card.py runs/paper/* --title "The five HanPaNE systems" -o model_cards/hanpane.md
"""

import argparse
from pathlib import Path

from hanpane import InputError
from hanpane.corpora.publishing import exit_on_error
from hanpane.formats import atomic_write, refuse_overwriting
from hanpane.training.card import joint_card
from hanpane.training.record import read_record

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="folders; each one's name is its system's")
parser.add_argument("--title", required=True)
parser.add_argument("--description", default="", help="Markdown")
parser.add_argument("-o", "--output", type=Path, required=True)
args = parser.parse_args()

with exit_on_error():
    refuse_overwriting([args.output], args.runs)
    records = {}
    for run in args.runs:
        if not (record := read_record(run)) or not record["results"]:
            raise InputError(run, "this is no finished run with scores")
        records[run.name if run.name not in records else str(run)] = record
    with atomic_write(args.output) as file:
        file.write(joint_card(args.title, args.description, records).encode())
