"""Tag schemes: which tags a CRF has, which may follow which, and the spans that a path of them means."""

from collections.abc import Sequence

import numpy as np

UNLABELLED = -100
SCHEMES = {"BIO": "BI", "BIOES": "BIES"}


def bio_labels(types: Sequence[str]) -> list[str]:
    """The labels in the network's own order. Type `t` begins at label `2t + 1` and goes on at `2t + 2`."""
    return ["O", *(f"{role}-{name}" for name in types for role in "BI")]


def types_of(labels: Sequence[str]) -> list[str]:
    """The types of a whole set of BIO labels, in any order."""
    types = list(dict.fromkeys(label[2:] for label in labels if label.startswith(("B-", "I-"))))
    wanted = bio_labels(types)
    if not types or sorted(labels) != sorted(wanted):
        odd = [label for label in labels if label not in wanted or labels.count(label) > 1]
        fault = f"{odd[0]!r} does not fit" if odd else f"{min(set(wanted) - set(labels), default='B-')!r} is missing"
        raise ValueError(f"The labels must be O, and B- and I- of each type, once each and in any order: {fault}.")
    return types


class TagScheme:
    """Tag 0 is O; then come the roles (B, I, and perhaps E, S) of each type in turn."""

    def __init__(self, name: str, num_types: int) -> None:
        if name not in SCHEMES:
            raise ValueError(f"The tag scheme must be one of {', '.join(SCHEMES)}, not {name!r}.")
        roles = np.array(["O", *SCHEMES[name] * num_types])
        self.size = len(roles)
        self.types = np.append(-1, np.repeat(np.arange(num_types), len(SCHEMES[name])))
        self.begins = np.isin(roles, ["B", "S"])
        self.continues = np.isin(roles, ["I", "E"])
        self.labels = np.where(roles == "O", 0, 2 * self.types + 1 + self.continues)

        # The last row and column stand for the edge of a sequence, which behaves as O.
        is_open = np.append(np.isin(roles, ["B", "I"]), False)
        continues, types = np.append(self.continues, False), np.append(self.types, -1)
        may_close = ~is_open if name == "BIOES" else np.ones_like(is_open)
        self.allowed = np.where(continues, is_open[:, None] & (types[:, None] == types), may_close[:, None])

    def spans(self, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the first and the last position of each mention in a flat, valid path."""
        goes_on = np.append(self.continues[tags], False)[1:]
        return np.flatnonzero(self.begins[tags]), np.flatnonzero((tags > 0) & ~goes_on)
