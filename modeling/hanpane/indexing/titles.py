"""Choosing the name that an identity is shown under."""

import re
from collections import Counter

from hanpane.indexing.hydrates import WATER, has_water
from hanpane.indexing.join import Heading, Structure
from hanpane.indexing.records import CURATED, key_of

_LONGEST_HANDY_NAME = 40
_CODE = re.compile(r"[A-Z]{1,4}[- ]?\d{3,}[A-Z]?", re.IGNORECASE)
# Lists of parts, an index's inverted names, and remarks in brackets.
_AWKWARD = re.compile(r";|[a-z)], | \([^()]*\)$")
# What PubChem's table has lost in lower case: N,N-, 1H-, (II) and (2R,3S).
_LOST_CAPITAL = re.compile(r"\bn(?='*[,-])(?!-(?:but|prop|pent|hex|hept|oct|non|dec|dodec|am))|(?<=\d)h(?=[-,)])"
                           r"|(?<=[a-z]\()[iv]+(?=\))|(?<=[(,\d])[rsez](?=(?:,\d*[rsez])*\)-)")  # fmt: skip


def preferred_name(heading: Heading | None, structure: Structure | None) -> str:
    """A descriptor's name, or else the handy title that most sources share."""
    titles = structure.titles if structure else []
    if heading and (heading.structure is structure or not titles):
        name = heading.record.names[0]
        if heading.record.id[5] == "D" and len(name) <= _LONGEST_HANDY_NAME:
            return name
        titles.insert(sum(record.source in CURATED for record in structure.records) if structure else 0, name)
    if len(titles) > 1:
        # The lists of reagents have a row for each abbreviation.
        jargon = [record.names[0] for record in structure.named_by("reagent")] if structure else []
        shared = Counter(map(key_of, titles)) - Counter(map(key_of, jargon))
        is_hydrate = structure is not None and has_water(structure)
        titles.sort(key=lambda title: (_unhandiness(title, is_hydrate), -shared[key_of(title)]))
    title = titles[0] if titles else ""
    is_caseless = structure is not None and any(title is record.names[0] for record in structure.named_by("pubchem"))
    return _LOST_CAPITAL.sub(lambda letter: letter[0].upper(), title) if is_caseless else title


def _unhandiness(title: str, is_hydrate: bool) -> tuple[bool, int]:
    faults = 2 * bool(_AWKWARD.search(title)) + (len(title) > _LONGEST_HANDY_NAME) + bool(_CODE.fullmatch(title))
    return is_hydrate and not WATER.search(title), faults
