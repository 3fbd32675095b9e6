"""The names that a record offers, and how far each can be trusted."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto

from hanpane.indexing.join import Heading, Structure
from hanpane.indexing.sieve import STEREO_MARK, SynonymSieve
from hanpane.linking.variants import salt_parents


class Rank(IntEnum):
    """Where two records claim a name, the earlier rank wins."""

    HEADING = auto()
    ENTRY_TERM = auto()
    RELATED = auto()
    # "methyl" is ChEBI's "methyl group" far more often than its radical.
    GROUP = auto()
    TITLE = auto()
    PUBCHEM_TITLE = auto()
    SYNONYM = auto()
    EARLY_SYNONYM = auto()
    # What is left of a heading without its salt, or without "Agents".
    BASE = auto()
    LATE_SYNONYM = auto()


FROM_PUBCHEM = (Rank.PUBCHEM_TITLE, Rank.EARLY_SYNONYM, Rank.LATE_SYNONYM)

_ONE_CENTRE = re.compile(r"\(\d*[RS]\)-")
_GROUP = re.compile(r"(.+(?:yl|o|oxy|ylene)) group")
_GROUP_WORD = re.compile(r"(?<=\w{6}) (?:Agents|Compounds|Drugs|drug combination)$")


def structure_names(structure: Structure, sieve: SynonymSieve) -> Iterator[tuple[str, Rank]]:
    is_enantiomer = any(_ONE_CENTRE.match(record.names[0]) for record in structure.named_by("chebi"))
    for record in structure.records:
        if record.source == "pubchem":
            yield record.names[0], Rank.PUBCHEM_TITLE
            for name, early in sieve.synonyms(record):
                yield name, Rank.EARLY_SYNONYM if early else Rank.LATE_SYNONYM
        else:
            # DrugBank calls the (R) form that a crystal structure held plain "2-butanol".
            loose = record.source == "drugbank" and is_enantiomer and not STEREO_MARK.search(record.names[0])
            for position, name in enumerate(record.names):
                yield name, Rank.SYNONYM if position or loose else Rank.TITLE
            if group := _GROUP.fullmatch(record.names[0]):
                yield group[1], Rank.GROUP
        if record.cas:
            yield record.cas, Rank.SYNONYM if record.source == "pubchem" else Rank.EARLY_SYNONYM


def heading_names(heading: Heading) -> Iterator[tuple[str, Rank]]:
    record = heading.record
    for position, name in enumerate(record.names):
        yield name, Rank.ENTRY_TERM if position else Rank.HEADING
        if group := _GROUP_WORD.search(name):
            yield name[: group.start()], Rank.BASE
    for name in record.related_names:
        yield name, Rank.RELATED
    # MeSH knows some drugs only as a salt: "Imatinib Mesylate".
    for base in salt_parents(record.names[0]):
        yield base, Rank.BASE
