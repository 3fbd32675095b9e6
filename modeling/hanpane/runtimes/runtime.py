"""What tagging asks of a network, whichever library runs it."""

from typing import Protocol

import numpy as np

from hanpane.models.chain import Array
from hanpane.models.lexicon import EncodedTexts


class Runtime(Protocol):
    kind: str  # "onnx", or "torch-" and the type of its device
    transitions: np.ndarray
    characters_a_batch: int

    def read(self, encoded: EncodedTexts) -> tuple[np.ndarray, Array]:
        """Give each word's emissions and its state. Only `type_spans` needs to understand the states."""

    def type_spans(self, states: Array, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give each mention's type scores (`mu`) and its state."""
