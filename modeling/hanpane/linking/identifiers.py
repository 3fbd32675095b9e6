"""Compounds as users name them to the package: by a name, a public id, a CAS number or an InChIKey."""

import re
from collections.abc import Iterable

from hanpane.documents import Identity
from hanpane.formats.building import parse_ids
from hanpane.linking.linker import Linker

CAS_NUMBER = r"[0-9]{2,7}-[0-9]{2}-[0-9]"
# The most exact first: MeSH files salts and isomers under one heading.
PUBLIC_PREFIXES = ("CID:", "CHEBI:", "DRUGBANK:", "CAS:", "MESH:")

_INCHIKEY = re.compile(r"(?:INCHIKEY=)?([A-Z]{14}-[A-Z]{10}-[A-Z])")
_PUBLIC_ID = re.compile(
    r"(?:PUBCHEM[ :]*(?:CID)?|CID)[ :]*(?P<CID>[0-9]+)|CHEBI[ :]*(?P<CHEBI>[0-9]+)"
    r"|MESH[ :]*(?P<MESH>[CD][0-9]{6,9})|DRUGBANK[ :]*(?P<DRUGBANK>DB[0-9]+)"
    rf"|CAS[ :]*(?P<CAS>{CAS_NUMBER})",
    re.IGNORECASE,
)
# Most of a long list's ids, which need none of the work below.
_OWN_ID = re.compile(r"(?![CD][0-9]|PUBCHEM|CID|CHEBI|MESH|DRUGBANK|CAS)\w[\w:.-]*", re.IGNORECASE)


def read_inchikey(text: str) -> str:
    """The InChIKey that a text is, or ""."""
    return match[1] if (match := _INCHIKEY.fullmatch(text.upper())) else ""


def read_ids(text: str) -> list[str]:
    """A cell's ids, the public ones as mentions spell them ("cid 702" is "CID:702"). "-1" gives none."""
    if _OWN_ID.fullmatch(text):
        return [text]
    return [
        f"{match.lastgroup}:{match[match.lastindex or 0].upper()}" if (match := _PUBLIC_ID.fullmatch(id)) else id
        for id in parse_ids(text) or ()
    ]


def find_identifiers(linker: Linker, identifiers: Iterable[str]) -> dict[str, Identity]:
    """Look public ids and InChIKeys up. This may read the whole index, so ask for all at once."""
    wanted = set(identifiers)
    numbers = {id for id in wanted if id.startswith("CAS:")}
    found = {id: identity for id in numbers if (identity := linker.lookup(id.removeprefix("CAS:")))}
    for store in linker.stores:
        found |= store.by_identifiers(wanted - numbers - found.keys())
    return found


def find_inchikey(linker: Linker, inchikey: str) -> Identity | None:
    return next(filter(None, (store.by_inchikey(inchikey) for store in linker.stores)), None)


def as_identifier(text: str) -> str | None:
    """The InChIKey or public id that a text is, if it is one."""
    ids = read_ids(text)
    return read_inchikey(text) or (ids[0] if len(ids) == 1 and ids[0].startswith(PUBLIC_PREFIXES) else None)
