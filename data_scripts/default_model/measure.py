"""Count what a model finds where there is no full gold standard: long names, brands, and brands as ordinary words."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from tables import BRAND_WORD, drug_brands, is_held_out, rows

from hanpane import DEFAULT_MODEL, Tagger
from hanpane.formats import read_documents
from hanpane.linking.opsin import parse_names
from hanpane.training.recipe_file import read_recipe
from hanpane.training.sources import load_source

LONG_NAME = 25
NEWS = ("conll2003/eng.testa", "wnut17/emerging.dev.conll")


def show(title, outcomes):
    print(f"{title}: {sum(outcomes):,} of {len(outcomes):,} ({sum(outcomes) / len(outcomes):.1%})")


def long_names(tagger, path):
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    outcomes = [
        (name, any(mention.text == name for mention in document.mentions))
        for record, document in zip(records, tagger.stream(record["text"] for record in records), strict=True)
        for name in dict.fromkeys(record["names"])
        if len(name) >= LONG_NAME and name in document.text
    ]
    show("Long listed names with exact ends", [found for _, found in outcomes])
    parses = parse_names([name for name, _ in outcomes])
    show("  those that OPSIN parses", [found for (_, found), parsed in zip(outcomes, parses, strict=True) if parsed])


def words_and_tags(tagger, documents, pattern):
    """Each match, and whether a mention starts with it."""
    for document in tagger.stream(documents):
        starts = {mention.start for mention in document.mentions}
        yield from ((match[0], match.start() in starts) for match in re.finditer(pattern, document.text))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default=DEFAULT_MODEL)
parser.add_argument("--sources", type=Path, default="sources")
parser.add_argument("--names", type=Path, default="data/names", help="what name_lists.py wrote")
parser.add_argument("--recipe", type=Path, default="examples/configs/default.yaml", help="the model's own")
args = parser.parse_args()
tagger, structures = Tagger(args.model), args.sources / "structures"

long_names(tagger, args.sources / "procedures" / "validation.jsonl")

held_out = set(filter(is_held_out, drug_brands(structures, args.names)))
for source in read_recipe(args.recipe).train:  # Abstracts name some of them too.
    for document in load_source(source):
        held_out.difference_update(re.findall("[A-Z]{4,}", document.text.upper()))
labels = read_documents(args.sources / "domain-text" / "labels.jsonl.xz")
uses = [(word.upper(), found) for word, found in words_and_tags(tagger, labels, BRAND_WORD) if word.upper() in held_out]
show(f"Uses of {len(dict(uses))} held-out brands in drug labels", [found for _, found in uses])

news = [document for name in NEWS for document in read_documents(args.sources / name, format="conll")]
brands = {row["product"] for row in rows(structures, "fda_products") if row["is_generic_name"] == "0"}
brands |= {row["brand"] for row in rows(structures, "unii_brands")}
brands -= {row["name"].upper() for row in rows(structures, "unii_substances")}
uses = [(word, found) for word, found in words_and_tags(tagger, news, r"[A-Za-z]{3,}") if word.upper() in brands]
show("Words of news and posts that spell a brand, and are tagged", [found for _, found in uses])
print(" ", dict(Counter(word for word, found in uses if found)))
