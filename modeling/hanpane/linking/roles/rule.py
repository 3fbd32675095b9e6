"""What a rule about a name's role is, and the tests that several rules share."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache

from hanpane.documents import Identity, Mention
from hanpane.linking.settings import Setting

_ATOM = re.compile(r"([A-Z][a-z]?)(\d*)")


class Role(Enum):
    MOLECULE = auto()
    # A piece or a relative of the molecule is meant, as in "tyrosine residues", so only its heading holds.
    PART = auto()
    NONE = auto()


# None leaves it to the next rule.
Rule = Callable[[Mention, Identity, Setting], Role | None]
# Each rule, with whether it could apply to a name.
Rules = list[tuple[Rule, object]]


def follows(pattern: re.Pattern[str], mention: Mention, setting: Setting, reach: int = 24) -> bool:
    return bool(pattern.search(setting.text, max(0, mention.start - reach), mention.start))


def is_small(identity: Identity, most: int) -> bool:
    return _heavy_atoms(identity.formula or "") <= most


@lru_cache(4096)
def _heavy_atoms(formula: str) -> int:
    return sum(int(count or 1) for symbol, count in _ATOM.findall(formula) if symbol != "H")


def is_ion(identity: Identity) -> bool:
    return "+" in (identity.formula or "") or "-" in (identity.formula or "")
