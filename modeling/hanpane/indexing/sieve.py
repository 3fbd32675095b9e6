"""Sifting PubChem's synonyms, which are whatever its depositors sent in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from hanpane.indexing.records import Compound

STEREO_MARK = re.compile(r"\((?:\d*[ersz],?)+\)-|\([+-]\)-|^(?:[dlr]|cis|trans)-", re.IGNORECASE)
ONE_CENTRE = re.compile(r"\(\d*[RS]\)-")

# A compound's names come in order of how many depositors give them. Far down, only a long name is safe.
_EARLY, _LATE, _LONG_NAME = 6, 25, 16
# Catalogue prose and the inverted names of indexes, such as "phenol, 2-chloro-", which no running text uses.
_NOT_IN_TEXT = re.compile(r"[a-z)], |;| \[[a-z]|%|=|.{150}|^wurcs")
# A longer synonym of a structure is systematic, and OPSIN reads it where it occurs.
_LONGEST_SYNONYM = 60
# Plurals, adjectives and substituents, which depositors hang on one member of the class.
_NOT_ONE_COMPOUND = re.compile(r"(?:[^uois]s|yl|[a-z]{3}ic|oxy|[dfmnrz]o)$")
# Each kind of mark that tells isomers apart.
_MARKS = (r"\d+", r"\b(?:cis|trans)\b", r"\b(?:alpha|beta|gamma|delta)\b", r"\b[dl](?=-)", r"\b[omp](?=-)", r"\([+-]\)")
_MARKS_AND_GAPS = re.compile("|".join((*_MARKS, r"[\W_]")))


def is_flat(inchikey: str) -> bool:
    """Whether an InChIKey has the second block of every structure without stereo or isotopes."""
    return inchikey[15:23] == "UHFFFAOY"


class SynonymSieve:
    def __init__(self, records: Sequence[Compound]) -> None:
        self._common_words: set[str] = set()
        isomers = defaultdict(set)
        for record in records:
            title = record.names[0].lower()
            is_class = record.source == "chebi" and not record.references and not record.inchikey
            if is_class or (record.kind == "other" and record.id.startswith("MESH:D")):
                self._common_words.update(filter(str.isalpha, title.replace(",", "").split()))
            elif record.source == "pubchem" and (locants := re.findall(r"\d+", title)):
                isomers[unmarked(title)].add(tuple(sorted(locants)))
        # Such as "trimethoxybenzene", which is no more one of its isomers than another.
        self._unplaced = {name for name, locants in isomers.items() if len(locants) > 1}

    def is_written(self, name: str, inchikey: str) -> bool:
        """Whether a synonym is worth filing."""
        return not _NOT_IN_TEXT.search(name.lower()) and not (inchikey and len(name) > _LONGEST_SYNONYM)

    def synonyms(self, record: Compound, inchikey: str) -> Iterator[tuple[str, bool]]:
        """Give the synonyms that can be trusted to mean this compound, and whether each is among its first."""
        title = record.names[0].lower()
        for position, name in enumerate(record.names[1:], 1):
            lowered = name.lower()
            misleading = (
                not self.is_written(name, inchikey)
                or _NOT_ONE_COMPOUND.search(lowered)
                or lowered == record.formula.lower()
                or lowered.replace(" ", "") in self._unplaced
                # An enantiomer under its racemate, a polymer under its monomer, one isomer under another.
                or (is_flat(inchikey) and STEREO_MARK.search(name))
                or (lowered.startswith("poly") and "poly" not in title)
                or are_isomers(lowered, title)
            )
            doubtful = (position >= _LATE and len(name) < _LONG_NAME) or (
                position >= _EARLY and self._common_words.issuperset(lowered.split())
            )
            if not misleading and not doubtful:
                yield name, position < _EARLY


@lru_cache(8)
def unmarked(name: str) -> str:
    return _MARKS_AND_GAPS.sub("", name)


def are_isomers(name: str, other: str) -> bool:
    """Whether two lower-case names are the same but for their locants or stereo marks."""
    if unmarked(name) != unmarked(other):
        return False
    pairs = ((sorted(re.findall(mark, name)), sorted(re.findall(mark, other))) for mark in _MARKS)
    return any(ours and theirs and ours != theirs for ours, theirs in pairs)
