"""Character language models as files: reading, writing, measuring, and loading into a tagger."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from hanpane.errors import InputError
from hanpane.formats import atomic_write
from hanpane.models.character_lm import GAP_CHARACTERS, CharacterReader
from hanpane.models.lexicon import UNKNOWN

SPECIAL_SYMBOLS = ["<pad>", "<unk>"]
_FORMAT_VERSION = 1
_OTHER_SPACE = re.compile(r"[^\S\n]")
_CHARACTERS_A_CALL = 2048


class CharacterLM(CharacterReader):
    """A backward model reads its text reversed."""

    def __init__(self, alphabet: Sequence[str], embedding_size: int, hidden_size: int, *, backward: bool) -> None:
        super().__init__(len(alphabet), embedding_size, hidden_size)
        self.decoder = nn.Linear(hidden_size, len(alphabet))
        self.alphabet, self.backward = list(alphabet), backward
        self._ids = {symbol: number for number, symbol in enumerate(alphabet)}

    @classmethod
    def load(cls, path: str | PathLike[str], *, backward: bool) -> Self:
        try:
            with safe_open(path, "pt") as file:
                metadata, weights = file.metadata() or {}, {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if int(metadata.get("format_version", 1)) > _FORMAT_VERSION:
                raise InputError(path, "a later hanpane wrote this language model; upgrade to open it")
            sizes = weights["embedding.weight"].shape[1], weights["decoder.weight"].shape[1]
            model = cls(json.loads(metadata["alphabet"]), *sizes, backward=backward)
            model.load_state_dict(weights)
        except OSError as error:
            raise InputError(path, error.strerror or "no such file") from error
        except (SafetensorError, LookupError, ValueError, RuntimeError) as error:
            raise InputError(path, f"this is no character language model ({' '.join(str(error).split())})") from error
        if metadata.get("direction", model.direction) != model.direction:
            raise InputError(path, f"this is a {metadata['direction']} model, and a {model.direction} one is needed")
        return model

    @property
    def direction(self) -> str:
        return "backward" if self.backward else "forward"

    def save(self, path: str | PathLike[str]) -> None:
        weights = {name: tensor.half().cpu() for name, tensor in self.state_dict().items()}
        metadata = {"format_version": str(_FORMAT_VERSION), "direction": self.direction}
        with atomic_write(path) as file:
            file.write(save(weights, {**metadata, "alphabet": json.dumps(self.alphabet)}))

    def encode(self, text: str) -> Tensor:
        """The text's symbols, in the order in which this model reads them."""
        ids = [self._ids.get(character, UNKNOWN) for character in with_plain_spaces(text)]
        return torch.tensor(ids[::-1] if self.backward else ids, dtype=torch.int16)

    def forward(self, symbols: Tensor, memory: tuple[Tensor, Tensor] | None) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """The mean loss on each of (batch, steps) symbols but the first, and the memory to go on with."""
        symbols = symbols.to(self.decoder.weight.device).long()
        states, (state, cell) = self.lstm(self.embedding(symbols[:, :-1]), memory)
        loss = nn.functional.cross_entropy(self.decoder(states).flatten(0, 1), symbols[:, 1:].flatten())
        return loss, (state.detach(), cell.detach())

    @torch.inference_mode()
    def bits_a_character(self, texts: Iterable[str]) -> float:
        """Each text is read on its own, after a newline."""
        total, count = 0.0, 0
        for text in texts:
            symbols, memory = torch.cat([self.encode("\n"), self.encode(text)]), None
            for start in range(0, len(text), _CHARACTERS_A_CALL):
                piece = symbols[start : start + _CHARACTERS_A_CALL + 1]
                loss, memory = self(piece[None], memory)
                total, count = total + float(loss) * (len(piece) - 1), count + len(piece) - 1
        return total / count / math.log(2) if count else math.nan

    def copy_into(self, reader: CharacterReader, characters: Sequence[str]) -> None:
        """Fill a tagger's reader, whose embeddings go by its lexicon's `characters` and not by our alphabet."""
        rows = [self._ids.get(symbol, UNKNOWN) for symbol in (*SPECIAL_SYMBOLS, *characters, *GAP_CHARACTERS)]
        reader.embedding.load_state_dict({"weight": self.embedding.weight[rows]})
        reader.lstm.load_state_dict(self.lstm.state_dict())


def with_plain_spaces(text: str) -> str:
    return _OTHER_SPACE.sub(" ", text)
