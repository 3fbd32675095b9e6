"""Draw links at random for someone to judge, and count the verdicts.

python benchmarks/linking_audit.py draw patents.jsonl.xz procedures.jsonl.xz --seed 3 > drawn.tsv
python benchmarks/linking_audit.py count benchmarks/linking_audit.tsv

The rules were worked out on the documents at even positions in these files, so links are drawn from the others.
Each file gives a sample named after it. Rarer kinds of evidence give one more each, from all the files together.
Fill in `verdict` with "right" or "wrong".
The verdicts in linking_audit.tsv are model-labelled, and its rows have no context.
"""

import argparse
import csv
import random
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from hanpane import Tagger
from hanpane.formats import read_documents

DOCUMENTS, LINKS, AROUND = 1500, 100, 50
RARER = "parsed", "formula", "definition", "parent"


def draw(args):
    generator, tagger = random.Random(args.seed), Tagger(link=True)
    links = {}
    for path in args.files:
        documents = list(islice(read_documents(path), 1, None, 2))
        tagged = tagger.tag(generator.sample(documents, min(DOCUMENTS, len(documents))))
        links[path.name.partition(".")[0]] = [
            (d, mention) for d in tagged for mention in d.mentions if mention.evidence
        ]
    everything = [link for sample in links.values() for link in sample]
    links |= {evidence: [link for link in everything if link[1].evidence == evidence] for evidence in RARER}
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerow(["sample", "verdict", "document", "start", "text", "evidence", "name", "structure", "context"])
    for sample, candidates in links.items():
        for document, mention in generator.sample(candidates, min(LINKS, len(candidates))):
            before, after = document.text[: mention.start][-AROUND:], document.text[mention.end :][:AROUND]
            cells = mention.text, mention.evidence, mention.name, mention.smiles or mention.formula or ""
            cells += (f"{before}«»{after}",)
            writer.writerow([sample, "", document.id, mention.start, *(" ".join(cell.split()) for cell in cells)])


def count(args):
    for path in args.files:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        if unjudged := [row for row in rows if row["verdict"] not in ("right", "wrong")]:
            sys.exit(f"{path}: {len(unjudged)} links have no verdict")
        groups = [(row["sample"], row) for row in rows if row["sample"] not in RARER]
        groups += [(f"evidence {row['evidence']}", row) for row in rows]
        wrong = Counter(group for group, row in groups if row["verdict"] == "wrong")
        for group, total in Counter(group for group, _ in groups).items():
            print(f"{group:<22}{wrong[group]:>3} wrong of {total:<5}{1 - wrong[group] / total:7.1%} right")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("draw", "count"))
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    {"draw": draw, "count": count}[args.action](args)


if __name__ == "__main__":
    main()
