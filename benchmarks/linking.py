"""How often linking gives the right structure and the right MeSH id.

python benchmarks/linking.py --products products/train.jsonl --opsin-names products/opsin-names.tsv \\
    --corpus CDR_DevelopmentSet.PubTator.txt
"""

import argparse
import csv
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from rdkit import Chem, RDLogger

from hanpane import Tagger
from hanpane.evaluation.linking import score_gold_mentions, score_links
from hanpane.evaluation.scores import Counts
from hanpane.formats import read_documents
from hanpane.linking import Linker
from hanpane.linking.opsin import parse_names


def key_of(smiles):
    molecule = Chem.MolFromSmiles(smiles)
    return molecule and Chem.MolToInchiKey(molecule)


def share(label, part, whole):
    print(f"  {label:<58}{part:>6} of {whole:<6}{part / max(whole, 1):7.1%}")


def products(path, tagger, linker, verbose):
    """Synthesis paragraphs: does a mention have the structure that OPSIN reads in the product's gold name?"""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    documents = tagger.tag([row["text"] for row in rows])
    counts = Counter()
    for row, document, parsed in zip(rows, documents, parse_names(row["name"] for row in rows), strict=True):
        if parsed and (key := key_of(parsed.smiles)):
            is_found = any(mention.inchikey == key for mention in document.mentions)
            counts[parsed.ambiguous, is_found] += 1
            if verbose and not is_found:
                print("  missed", row["name"])
    share("gold names that OPSIN reads", counts[True, True] + counts[False, True], counts.total())
    share("those that it does not call ambiguous", counts[False, True], counts[False, True] + counts[False, False])


def opsin_names(path, tagger, linker, verbose):
    """OPSIN's test names: does `Linker.lookup` give their InChI wherever OPSIN alone does?"""
    with path.open(encoding="utf-8", newline="") as file:
        keys = {
            row["name"]: Chem.InchiToInchiKey(row["inchi"])
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        }
    found, counts = linker.lookup_all(keys), Counter()
    for (name, key), parsed in zip(keys.items(), parse_names(keys), strict=True):
        if parsed and key and key_of(parsed.smiles) == key:
            ours = found[name] and found[name].inchikey
            withheld = "none, as OPSIN calls it ambiguous" if parsed.ambiguous else "none"
            counts[outcome := "the same structure" if ours == key else "another structure" if ours else withheld] += 1
            if verbose and ours != key:
                print(" ", outcome, name, parsed.smiles, found[name] and (found[name].evidence, found[name].smiles))
    for outcome, count in counts.most_common():
        share(outcome, count, counts.total())


def corpus(path, tagger, linker, verbose):
    """A corpus with MeSH ids, such as BC5CDR."""
    gold = [
        replace(document, mentions=[mention for mention in document.mentions if mention.type.lower() == "chemical"])
        for document in read_documents(path, annotated=True)
    ]
    tagged = tagger.tag([document.text for document in gold])
    ours, theirs = (
        {(number, mention.start, mention.end): mention for number, d in enumerate(side) for mention in d.mentions}
        for side in (tagged, gold)
    )
    scores = {
        "span": Counts(len(ours.keys() & theirs.keys()), len(ours), len(theirs)),
        "span and MeSH id": score_links(tagged, gold, linker.is_current),
        "MeSH id on gold spans": score_gold_mentions(gold, linker),
    }
    for label, counts in scores.items():
        print(f"  {label:<30}P {counts.precision:.2%}  R {counts.recall:.2%}  F1 {counts.f1:.2%}")
    drawn = [mention for mention in ours.values() if mention.smiles]
    share("mentions with a SMILES", len(drawn), len(ours))
    share("SMILES that disagree with their InChIKey", sum(key_of(m.smiles) != m.inchikey for m in drawn), len(drawn))
    judged = Counter()
    for place in sorted(ours.keys() & theirs.keys()):
        right = set(filter(linker.is_current, theirs[place].ids or ()))
        if right and (id := next((id for id in ours[place].ids or () if id.startswith("MESH:")), None)):
            judged[ours[place].evidence, id in right] += 1
            if verbose and id not in right:
                print("  wrong", ours[place].evidence, ours[place].text, "=", ours[place].name, id, *right)
    for evidence in sorted({evidence for evidence, _ in judged}):
        right = judged[evidence, True]
        share(f"right MeSH ids with the evidence {evidence}", right, right + judged[evidence, False])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = products, opsin_names, corpus
    for part in parts:
        parser.add_argument("--" + part.__name__.replace("_", "-"), type=Path, help=part.__doc__)
    parser.add_argument("--index", help="an index folder, in place of the bundled one")
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    args = parser.parse_args()
    RDLogger.DisableLog("rdApp.*")
    tagger, linker = Tagger(link=True, index=args.index), Linker(args.index)
    for part in parts:
        if path := getattr(args, part.__name__):
            print(path.name)
            part(path, tagger, linker, args.verbose)


if __name__ == "__main__":
    main()
