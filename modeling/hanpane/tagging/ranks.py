"""This process's place among those that `accelerate launch` or `torchrun` started."""

import os
from typing import NamedTuple, Self


class Rank(NamedTuple):
    number: int = 0
    of: int = 1

    @classmethod
    def from_environment(cls) -> Self:
        return cls(int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1)))
