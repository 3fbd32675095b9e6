"""Write the further lists for the dictionary feature: substances.txt, brands.txt and coined-brands.txt.

The last leaves out the brands that are words or names in everyday English too, such as "Triumph".
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from tables import drug_brands, rows

from hanpane.formats import read_documents

# A brand that running text writes in lower case this often, and not as a chemical, is an ordinary word.
ORDINARY_USES = 3


def ordinary_words(path):
    uses = Counter()
    for document in read_documents(path, annotated=True):
        named = {word for mention in document.mentions for word in mention.text.split()}
        uses.update(word for word in re.findall(r"\b[a-z]+\b", document.text) if word not in named)
    return {word for word, count in uses.items() if count >= ORDINARY_USES}


def substances(folder):
    with_structure = {row["unii"] for row in rows(folder, "unii_substances") if row["smiles"]}
    for row in rows(folder, "unii_names"):
        if row["type"] in ("of", "cn", "cd") and row["unii"] in with_structure:
            yield row["name"]
    for table in ("dsstox", "drugs", "reagents", "reagents_written"):
        yield from (row["name"] for row in rows(folder, table) if row["smiles"])
    yield from (row["abbreviation"] for row in rows(folder, "reagents_written"))


def brands(folder):
    yield from (row["brand"] for row in rows(folder, "unii_brands"))
    yield from (row["product"] for row in rows(folder, "fda_products") if row["is_generic_name"] == "0")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--structures", type=Path, required=True, help="the folder of the UNII, FDA and reagent tables")
parser.add_argument("--text", required=True, help="labelled text, which shows what the ordinary words are")
parser.add_argument("--words", type=Path, default="/usr/share/dict/american-english", help="SCOWL's word list")
parser.add_argument("-o", "--output", type=Path, required=True)
args = parser.parse_args()

ordinary = ordinary_words(args.text)
args.output.mkdir(parents=True, exist_ok=True)
for names in (substances, brands):
    kept = {name for name in names(args.structures) if len(name) > 3 and not ordinary.issuperset(name.lower().split())}
    (args.output / f"{names.__name__}.txt").write_text("".join(f"{name}\n" for name in sorted(kept)), encoding="utf-8")

# The word list has the best-known drugs' brands among its proper names.
drugs = drug_brands(args.structures, args.output)
english = {
    word.upper() for word in args.words.read_text("utf-8").split() if word.islower() or word.upper() not in drugs
}
listed = (args.output / "brands.txt").read_text("utf-8").splitlines()
coined = (name for name in listed if not english.issuperset(name.upper().split()))
(args.output / "coined-brands.txt").write_text("".join(f"{name}\n" for name in coined), encoding="utf-8")
