"""One network for many processes. They split, decode and link, and need neither torch nor a copy of the weights."""

import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from hanpane.models.chain import Array
from hanpane.models.lexicon import EncodedTexts
from hanpane.runtimes.runtime import Runtime


class RemoteRuntime:
    """Stands in for the runtime that `serve` holds at the connection's other end. The states stay there."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.kind, self.transitions, self.characters_a_batch = self._ask("describe")

    def read(self, encoded: EncodedTexts) -> tuple[np.ndarray, Array]:
        return self._ask("read", encoded), None

    def type_spans(self, states: Array, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._ask("type_spans", firsts, lasts)

    def _ask(self, *request: Any) -> Any:
        self._connection.send(request)
        if isinstance(answer := self._connection.recv(), Exception):
            raise answer
        return answer


def serve(runtime: Runtime, connection: Connection, turn: threading.Lock) -> None:
    """Answer one `RemoteRuntime` until it is gone. Taking turns bounds the device's memory."""
    states = None

    def answer(call: str, *arguments: Any) -> Any:
        nonlocal states
        if call == "read":
            states = None
            emissions, states = runtime.read(*arguments)
            return emissions
        if call == "type_spans":
            return runtime.type_spans(states, *arguments)
        return runtime.kind, runtime.transitions, runtime.characters_a_batch

    with connection, suppress(EOFError, OSError):
        while True:
            request = connection.recv()
            try:
                with turn:
                    result = answer(*request)
            except Exception as error:  # such as a full device; the caller raises it
                result = error
            connection.send(result)
