"""Other names under which a source may file what a name means."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from hanpane.linking.elements import ELEMENT_NAMES, read_cation
from hanpane.linking.plurals import is_plural, singular

_COUNT = r"(?:mono|di|bi|tri|tetra|penta|hexa|hepta|hemi|sesqui)?"
_SALT = re.compile(
    rf"[ .-]{_COUNT}(?:hydro(?:chloride|bromide|iodide)|hydrate|2?hcl|hbr|sodium|potassium|calcium|magnesium|meglumine"
    r"|tromethamine|mesylate|mesilate|besylate|besilate|maleate|fumarate|tartrate|citrate|pamoate|hyclate|gluconate"
    r"|lactobionate|isethionate|anhydrous)(?: salt)?$",
    re.IGNORECASE,
)
# These also end the names of esters and alkyl halides, so they count as salts only after the name of a base.
_SALT_OF_BASE = re.compile(
    r" (?:(?<=ine )(?<!osine )(?<!idine )(?<!serine )|(?<=cin |lin |ium |vir |mol |lol |nib )|(?<=[lt]ide ))"
    rf"(?!(?:mono|di|tri)phosphate){_COUNT}(?:sul(?:f|ph)ate|phosphate|acetate|succinate|nitrate|lactate|oxalate"
    rf"|malate|tosylate|methanesulfonate"
    r"|chloride|bromide|iodide)(?: salt)?$",
    re.IGNORECASE,
)
_METAL_SALT = re.compile(rf"{_COUNT}(?:sodium|potassium|calcium) (?=\S+$)", re.IGNORECASE)
_ALKYLS = ("methyl", "ethyl", "propyl", "butyl", "benzyl")
_ISOTOPE_LABEL = re.compile(r"\[\(?\d{1,3}\)?(?:C|F|H|I|N|P|S)\] ?-?|\(\d{1,3}\)(?:C|F|H|I|N|P|S)-")


class Relation(Enum):
    """How a variant stands to the name that it came from."""

    SAME = auto()
    # The two are singular and plural, so they share a record only if that record is a class.
    NUMBER = auto()
    # The variant is the parent of a salt, ion or hydrate: MeSH files the two together, but their structures differ.
    PARENT = auto()


def variants(name: str) -> Iterator[tuple[str, Relation]]:
    """Give the variants of a plain name, the closest first."""
    if cation := read_cation(name):
        yield f"{cation[0]}({cation[1]}+)", Relation.SAME
        yield cation[0], Relation.PARENT
        return
    if len(name) < 5:
        return
    lowered = name.lower()
    if len(name) > 7 and lowered.endswith(("in", "ine")):
        yield (name[:-1] if lowered.endswith("e") else name + "e"), Relation.SAME
    if is_plural(lowered):
        yield singular(lowered), Relation.NUMBER
    elif not lowered.endswith("s"):
        yield name + "s", Relation.NUMBER
    # "ethylacetate" is an ester that has lost its space, not a salt of ethylacetic acid.
    if lowered.endswith("ate") and " " not in name and not lowered.startswith(_ALKYLS):
        yield name[:-3] + "ic acid", Relation.PARENT
    elif lowered.endswith("ic acid") and name.count(" ") == 1:
        yield name[:-7] + "ate", Relation.PARENT
    if label := _ISOTOPE_LABEL.match(name):
        yield name[label.end() :], Relation.PARENT
    if metal := _METAL_SALT.match(name):
        anion = name[metal.end() :]
        yield f"{anion} {metal[0].strip()}", Relation.SAME
        if len(anion) > 4:
            yield anion, Relation.PARENT
    for parent in salt_parents(name):
        yield parent, Relation.PARENT


def salt_parents(name: str) -> Iterator[str]:
    """Take "morphine sulfate hydrate" to "morphine sulfate" and "morphine", but leave "zinc sulfate" as it is."""
    for _ in range(3):
        if not (salt := _SALT.search(name) or _SALT_OF_BASE.search(name)):
            return
        name = name[: salt.start()].rstrip(",")
        last = name.lower().rpartition(" ")[2]
        if len(name) < 5 or last == "ammonium" or last.endswith(("yl", "ic", "ous")) or read_cation(name):
            return
        if last not in ELEMENT_NAMES:
            yield name
