"""The tables of names that the default model's data scripts read."""

import csv
import lzma
import zlib

BRAND_WORD = r"\b[A-Z][A-Za-z]{3,}\b"


def rows(folder, table):
    with lzma.open(folder / f"{table}.tsv.xz", "rt", encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def drug_brands(structures, names):
    """The one-word brands of approved drugs, in capitals. Ordinary words are already missing from `names`."""
    listed = set((names / "brands.txt").read_text(encoding="utf-8").upper().splitlines())
    generic = {word for row in rows(structures, "drugs") for word in row["name"].upper().split()}
    drugs = {row["unii"] for row in rows(structures, "drugs")}
    products = {row["product"] for row in rows(structures, "fda_products")}
    products |= {row["brand"] for row in rows(structures, "unii_brands") if row["unii"] in drugs}
    return {brand for brand in (products & listed) - generic if brand.isalpha() and len(brand) > 3}


def is_held_out(brand):
    """A third of the brands stay out of the training sentences, so that they can be counted in label text."""
    return zlib.crc32(brand.upper().encode()) % 3 == 0
