"""Name lists with a header as sources of an index: DrugBank's vocabulary, and a user's own."""

from collections.abc import Iterator

from hanpane.formats.building import shown
from hanpane.formats.sources.source import Malformed, Source
from hanpane.indexing.records import Compound
from hanpane.linking.name_list import read_name_list


def read_drugbank(source: Source) -> Iterator[Compound]:
    for entry in read_name_list(source, only_bars=True):
        ids = dict(id.partition(":")[::2] for id in entry.ids or ())
        if "DRUGBANK" not in ids:
            raise Malformed(f"{shown(entry.names[0])} has no DrugBank id")
        id = f"DRUGBANK:{ids['DRUGBANK']}"
        yield Compound("drugbank", id, list(entry.names), entry.inchikey, cas=ids.get("CAS", ""))


def read_own_list(source: Source) -> Iterator[Compound]:
    """A row's identifiers are its `references`. Rows with the same identifiers are one compound."""
    for entry in read_name_list(source):
        if entry.ignore or entry.same_as:
            raise Malformed("an index cannot hold an action or same_as; give this file to `hanpane tag --dictionary`")
        ids = list(entry.ids or ())
        if not (identity := "|".join(ids) or entry.inchikey or entry.smiles):
            raise Malformed(f"{shown(entry.names[0])} has no identifier")
        yield Compound("list", f"LIST:{identity}", list(entry.names), entry.inchikey, entry.smiles, references=ids)
