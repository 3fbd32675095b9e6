"""Which characters and which given word each token came from, as a fast tokenizer's `Encoding` tells it."""

from dataclasses import dataclass


@dataclass
class WordEncoding:
    """One text's tokens, padding included. In given words, offsets count within each word, as in transformers."""

    ids: list[int]
    tokens: list[str]
    offsets: list[tuple[int, int]]
    word_ids: list[int | None]
    n_sequences: int = 1

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def sequence_ids(self) -> list[int | None]:
        return [None if word is None else 0 for word in self.word_ids]

    @property
    def attention_mask(self) -> list[int]:
        return [int(word is not None) for word in self.word_ids]

    @property
    def special_tokens_mask(self) -> list[int]:
        return [int(word is None) for word in self.word_ids]

    @property
    def type_ids(self) -> list[int]:
        return [0] * len(self)

    def token_to_word(self, token: int) -> int | None:
        return self.word_ids[token] if 0 <= token < len(self) else None

    def token_to_sequence(self, token: int) -> int | None:
        return None if self.token_to_word(token) is None else 0

    def token_to_chars(self, token: int) -> tuple[int, int] | None:
        return None if self.token_to_word(token) is None else self.offsets[token]

    def word_to_tokens(self, word: int, sequence_index: int = 0) -> tuple[int, int] | None:
        if sequence_index or word not in self.word_ids:
            return None
        first = self.word_ids.index(word)
        return first, first + self.word_ids.count(word)

    def word_to_chars(self, word: int, sequence_index: int = 0) -> tuple[int, int] | None:
        tokens = self.word_to_tokens(word, sequence_index)
        return tokens and (self.offsets[tokens[0]][0], self.offsets[tokens[1] - 1][1])

    def char_to_token(self, character: int, sequence_index: int = 0) -> int | None:
        holders = (token for token, (start, end) in enumerate(self.offsets) if start <= character < end)
        return None if sequence_index else next(holders, None)

    def char_to_word(self, character: int, sequence_index: int = 0) -> int | None:
        token = self.char_to_token(character, sequence_index)
        return None if token is None else self.word_ids[token]
