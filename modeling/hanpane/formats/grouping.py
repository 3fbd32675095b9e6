"""Which mentions are one compound. The report and the table of compounds both go by this."""

import re
from collections.abc import Callable, Hashable

from hanpane.documents import Identity, Mention

_ORGANIC = re.compile(r"C\d*H")


def compound_key(text: str, identity: Identity | Mention, fold: Callable[[str], str]) -> Hashable:
    """What a compound's mentions share. `fold` gives what a name's spellings share, where nothing better is known."""
    if structure := identity.inchikey or identity.smiles:
        return "structure", structure
    # A parent's heading does not say that two salts are the same, nor an organic formula that two isomers are.
    if identity.ids and identity.evidence != "parent":
        return "ids", tuple(identity.ids)
    if identity.formula and not _ORGANIC.match(identity.formula):
        return "formula", identity.formula
    name = identity.name if identity.evidence == "dictionary" and identity.name else text
    return "name", is_resolved(identity), fold(name)


def is_resolved(identity: Identity | Mention) -> bool:
    return bool(identity.ids or identity.inchikey or identity.smiles or identity.formula)
