"""Building an index from synonym sources."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from hanpane.documents import Identity
from hanpane.errors import HanpaneError
from hanpane.formats import refuse_overwriting
from hanpane.indexing.records import Compound, distinct
from hanpane.indexing.sources import PathName, read_records
from hanpane.indexing.table import make_table
from hanpane.linking.store import AMBIGUOUS, BRAND, IDENTIFIER, PARENT, check_destination, index_files, write_store

# Building holds every name in memory, at about 1 kB each.
MAX_NAMES = 20_000_000
_NOT_NAMES = ("#", BRAND, IDENTIFIER, PARENT)
_DOUBT_OR_CASE = re.compile(r"^(?:\?.)?=?")


def build_index(
    sources: Sequence[PathName],
    folder: PathName,
    *,
    min_names: int = 1,
    with_bundled: bool = False,
    encoding: str = "utf-8",
) -> dict[str, int]:
    """Write an index, and return how many names and identities it has, and how many identities have each field.

    Args:
        sources: Files, and folders of files, as `read_records` takes them.
        min_names: Leave out the PubChem compounds that have fewer names than this.
        with_bundled: Have the linker turn to the bundled index for names that this one lacks.
        encoding: That of the user's own lists.
    """
    check_destination(Path(folder))
    refuse_overwriting(index_files(Path(folder)), (source for source in sources if Path(source).is_file()))
    records = merge_records(read_records(sources, encoding), min_names)
    table, lost = make_table(records)
    if not table:
        raise HanpaneError("the sources hold no names to index")
    counts = coverage(table)
    mesh_ids = [record.id for record in records if record.source == "mesh"]
    write_store(
        Path(folder),
        table,
        mesh_ids,
        {"with_bundled": with_bundled, "coverage": counts, "lost_structures": dict(lost.most_common())},
    )
    return counts


def merge_records(records: Iterable[Compound], min_names: int = 1) -> list[Compound]:
    """Add up the records of each id. One without names only adds to an earlier record."""
    merged: dict[str, Compound] = {}
    name_count = 0
    for record in records:
        if first := merged.get(record.id):
            first.names += record.names
            first.brands += record.brands
            first.related_names += record.related_names
            first.references = distinct(first.references + record.references)
            for field in ("inchikey", "smiles", "formula", "cas", "verified"):
                setattr(first, field, getattr(first, field) or getattr(record, field))
        elif len(record.names) >= (max(min_names, 1) if record.source == "pubchem" else 1):
            merged[record.id] = record
        else:
            continue
        if (name_count := name_count + len(record.names)) > MAX_NAMES:
            raise HanpaneError(
                f"the sources hold over {MAX_NAMES:,} names; keep PubChem's better-known compounds with --min-names"
            )
    return list(merged.values())


def coverage(table: Mapping[str, Identity]) -> dict[str, int]:
    compounds = set(table.values()) - {AMBIGUOUS}
    names = (key for key, found in table.items() if found != AMBIGUOUS and key[0] not in _NOT_NAMES)
    counts = {"names": len({_DOUBT_OR_CASE.sub("", key).lower() for key in names})}
    counts["identities"] = len(compounds)
    for field, prefix in (("MeSH", "MESH:"), ("PubChem", "CID:"), ("ChEBI", "CHEBI:")):
        counts[field] = sum(any(id.startswith(prefix) for id in compound.ids) for compound in compounds)
    counts["InChIKey"] = sum(bool(compound.inchikey) for compound in compounds)
    counts["SMILES"] = sum(bool(compound.smiles) for compound in compounds)
    return counts
