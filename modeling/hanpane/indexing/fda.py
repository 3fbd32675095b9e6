"""Readers of the FDA's files: the substances and names behind its UNII codes, and the products of Drugs@FDA."""

import re
from collections.abc import Iterator

from hanpane.formats.sources.source import Source
from hanpane.indexing.records import Compound, checked_id, checked_inchikey, distinct, is_registry_code, named_rows

_SPELT_OUT = re.compile(r"\.(ALPHA|BETA|GAMMA|DELTA|EPSILON|ZETA|ETA|THETA|KAPPA|LAMBDA|MU|XI|PI|PSI|OMEGA)\.")
# The list that a name is from, such as [INN].
_NAME_LIST = re.compile(r" \[[A-Z][A-Z .()-]+\]$")
# Words, but not locants (N-, 1H-), stereo marks (2RS), oxidation states (III) or the letters of a code (BMS-354825).
_WORD = re.compile(r"(?<![A-Z])(?!(?:RS|SR|DL|[IVX]+)\b|[A-Z]{2,4}[- ]?\d{3})[A-Z]{2,}|^[MP](?=-)")
_NOT_IN_TEXT = re.compile(r"IMPURITY|RELATED COMPOUND|METABOLITE|COMPONENT|\bNO\.")
# In PubChem, "U-50488" looks like a catalogue number. Here it is a maker's code.
_ONE_LETTER_CODE = re.compile(r"[A-Z][- ]?\d[\d,]{2,}")
_STRENGTH = re.compile(r"[ -][\d.]+%?$")


def _unii(text: str) -> str:
    return "UNII:" + checked_id(text, "[0-9A-Z]{10}", "a UNII")


def _as_written(name: str) -> str:
    """Take ".BETA.-ALANINE, N-METHYL-" to "beta-alanine, N-methyl-"."""
    return _WORD.sub(lambda word: word[0].lower(), _SPELT_OUT.sub(r"\1", _NAME_LIST.sub("", name)))


def read_substances(source: Source) -> Iterator[Compound]:
    columns = {"smiles": "smiles", "inchikey": "inchikey", "cas": "rn", "method": "method"}
    for row in named_rows(source, {"unii": "unii", "name": "name|displayname|pt"}, **columns):
        names, inchikey = distinct([_as_written(row["name"])]), checked_inchikey(row["inchikey"])
        yield Compound("unii", _unii(row["unii"]), names, inchikey, row["smiles"], cas=row["cas"])


def read_names(source: Source) -> Iterator[Compound]:
    for row in named_rows(source, {"unii": "unii", "name": "name", "type": "type"}):
        record = Compound("unii", _unii(row["unii"]))
        is_code = is_registry_code(row["name"]) and not _ONE_LETTER_CODE.fullmatch(row["name"])
        if row["name"] and not is_code and not _NOT_IN_TEXT.search(row["name"]):
            name = row["name"] if row["type"] == "cd" else _as_written(row["name"])
            (record.brands if row["type"] == "bn" else record.names).append(name)
        yield record


def read_products(source: Source) -> Iterator[Compound]:
    """A product is a brand of its one ingredient. A product of several is only a related name of each."""
    for row in named_rows(source, {"product": "product|drugname", "ingredients": "ingredients|activeingredient"}):
        ingredients = distinct(re.split("[|;]", _as_written(row["ingredients"])))
        product = _as_written(_STRENGTH.sub("", row["product"]))
        for ingredient in ingredients:
            record = Compound("fda", f"FDA:{ingredient}", [ingredient])
            # "Ibuprofen" is sold as its sodium salt too, and is no brand of that.
            if product and not set(product.split()) & set(ingredient.replace(",", "").split()):
                (record.brands if len(ingredients) == 1 else record.related_names).append(product)
            yield record
