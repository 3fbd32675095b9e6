"""Readers of the smaller sources: DrugBank's vocabulary, EPA's DSSTox lists, reagents, and a list of English words."""

from collections.abc import Iterator

from hanpane.formats.sources.source import Source
from hanpane.indexing.records import Compound, checked_id, checked_inchikey, distinct, named_rows

_STRUCTURE = {"smiles": "smiles", "inchikey": "(standard)?inchikey"}


def _drugbank_id(text: str) -> str:
    return "DRUGBANK:" + checked_id(text, "DB[0-9]+", "a DrugBank id")


def read_drugbank(source: Source) -> Iterator[Compound]:
    needed = {"id": "drugbankid", "name": "(common)?name"}
    for row in named_rows(source, needed, synonyms="synonyms", cas="cas", unii="unii", **_STRUCTURE):
        names, inchikey = distinct([row["name"], *row["synonyms"].split("|")]), checked_inchikey(row["inchikey"])
        yield Compound("drugbank", _drugbank_id(row["id"]), names, inchikey, cas=row["cas"], unii=row["unii"])


def read_drug_structures(source: Source) -> Iterator[Compound]:
    """The vocabulary has only InChIKeys. This table adds a SMILES and a CID."""
    for row in named_rows(source, {"id": "drugbankid", **_STRUCTURE}, cid="pubchemcid", method="method"):
        record = Compound("drugbank", _drugbank_id(row["id"]), [], checked_inchikey(row["inchikey"]), row["smiles"])
        # Any other row's CID is not known to have its structure.
        if row["method"] == "key" and row["cid"].isdecimal():
            record.references = [f"CID:{row['cid']}"]
        yield record


def read_dsstox(source: Source) -> Iterator[Compound]:
    for row in named_rows(source, {"id": "dtxsid", "name": "(preferred)?name"}, cas="cas(rn)?", **_STRUCTURE):
        # The dashboard exports an id as the address of its page, and an empty cell as a dash.
        id = "DSSTOX:" + checked_id(row["id"].rpartition("/")[2], "DTXSID[0-9]+", "a DSSTox id")
        inchikey, smiles = ("" if row[field] in ("-", "N/A") else row[field] for field in ("inchikey", "smiles"))
        yield Compound("dsstox", id, distinct([row["name"]]), checked_inchikey(inchikey), smiles, cas=row["cas"])


def read_reagents(source: Source) -> Iterator[Compound]:
    for row in named_rows(source, {"name": "name", **_STRUCTURE}, short="abbreviation"):
        names = distinct([row["name"], row["short"]])
        id = f"REAGENT:{'|'.join(names)}|{row['smiles']}"
        yield Compound("reagent", id, names, checked_inchikey(row["inchikey"]), row["smiles"])


def read_words(source: Source) -> Iterator[Compound]:
    """A spelling dictionary, one word a line. Those in lower case are ordinary words, the rest proper names."""
    words = [word for word in map(str.strip, source.lines()) if word.isalpha() and (word.islower() or word.istitle())]
    yield Compound("words", "WORDS", words, kind="other")
