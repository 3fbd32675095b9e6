"""Upload a folder that another data script wrote to the Hub."""

import argparse

from hanpane.corpora.publishing import exit_on_error, push_dataset

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder")
parser.add_argument("repository", metavar="USER/NAME")
parser.add_argument("--public", action="store_true", help="let the repository be public (default: private)")
args = parser.parse_args()
with exit_on_error():
    print("Pushed to", push_dataset(args.folder, args.repository, public=args.public))
