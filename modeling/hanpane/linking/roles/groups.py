"""Names of substituents, and molecules' names that stand for them."""

import re

from hanpane.documents import Identity, Mention
from hanpane.linking.roles.rule import Role, Rules, follows, is_ion, is_small
from hanpane.linking.settings import Setting

_GROUP_NAME = re.compile(
    r"(?:[a-z]{2}(?:yl|oxy|[dlmnrz]o)|oxo|azo|thio|ylidene|^methylene|^phenylene|^hydrate|^hydro(?:chlor|brom)ide)\Z",
    re.I,
)
_HALOGENS = r"(?:, (?:fluor|chlor|brom|iod)ine){0,3}"
_LISTED_GROUP_BEFORE = re.compile(rf"[a-z]{{2}}(?:yl|oxy|halo|halogen|cyano|nitro|amino){_HALOGENS},? (?:or |and )?\Z")
_LISTED_GROUP_AFTER = re.compile(
    _HALOGENS + r"(?:,|,? or|,? and) \S*(?:[a-z]{2}(?:yl|oxy)|halo|cyano|nitro)(?:[,;.]| or | and | group)"
)
_ARYL_BEFORE = re.compile(
    r"\b(?:phen|naphth|indan|pyrid(?:in)?|(?:hetero)?ar|thien|fur(?:an)?|(?:cyclo)?alk|benz)yl(?:,|,? or|,? and) \Z"
)
_MEASURED = re.compile(r" \([\d.]+ ?(?:m?g|[mµμ]?[lL]|m?mol)\b")
_RADICAL = re.compile(r"\[[CcNOS]H?\d?\]")
_LINKING_GROUP_AFTER = re.compile(r" (?:group|linker|unit|bridge|moiet|chain|spacer)")


def _group(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    if not identity.smiles:
        is_right = identity.name.endswith("group") or (
            identity.mesh and not identity.name.endswith(("Radical", "inos"))
        )
    else:  # Biphenyl and fentanyl are molecules.
        is_right = not (is_small(identity, 4) or _RADICAL.search(identity.smiles) or is_ion(identity))
    return None if is_right or (identity.mesh and setting.text.startswith(" radical", mention.end)) else Role.NONE


def _substituent(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """In "R1 is hydrogen" and "methyl, NO2 or cyano", a small molecule's name stands for a group."""
    is_listed = is_small(identity, 3) and (
        _LISTED_GROUP_AFTER.match(setting.text, mention.end) or follows(_LISTED_GROUP_BEFORE, mention, setting, 48)
    )
    is_group = is_listed or setting.is_markush(mention)
    return Role.NONE if is_group and not _MEASURED.match(setting.text, mention.end) else None


def _ring_as_group(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """A list of groups that goes on with a ring's name: "phenyl, naphthalene or biphenyl"."""
    is_listed = follows(_ARYL_BEFORE, mention, setting) and not _MEASURED.match(setting.text, mention.end)
    return Role.NONE if is_listed else None


def _linking_group(mention: Mention, identity: Identity, setting: Setting) -> Role | None:
    """An ethylene group is no part of ethylene."""
    return Role.NONE if _LINKING_GROUP_AFTER.match(setting.text, mention.end) else None


def rules_for(name: str, identity: Identity) -> Rules:
    is_word = " " not in name
    return [
        (_group, is_word and _GROUP_NAME.search(name, max(0, len(name) - 14))),
        (_substituent, is_word and identity.is_specific and is_small(identity, 10 if name.isalpha() else 7)),
        (_ring_as_group, name.isalpha() and "1" in f"{identity.smiles}" and is_small(identity, 14)),
        (_linking_group, name.endswith("ylene") and not identity.name.endswith("group")),
    ]
