"""HanPaNE (Watanabe et al. 2019): a tagger and a paraphraser on one encoder."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from .character_lm import ContextualStrings
from .configuration import HanPaNEConfig
from .decoder import ParaphraseDecoder
from .decoder_words import SPECIAL_TARGETS, DecoderWords
from .word_tagger import WordTaggerForTokenClassification, WordTaggerModel

_SENTENCES_A_SEARCH = 16


class HanPaNEModel(WordTaggerModel):
    config: HanPaNEConfig
    _keys_to_ignore_on_load_unexpected = [*WordTaggerModel._keys_to_ignore_on_load_unexpected, r"^decoder\."]  # noqa: RUF012

    def __init__(self, config: HanPaNEConfig) -> None:
        size = config.lm_hidden_size
        strings = ContextualStrings(config.char_vocab_size, config.lm_embedding_size, size) if size else None
        super().__init__(config, strings)


class HanPaNEForTokenClassification(WordTaggerForTokenClassification):
    """Given `paraphrases`, the arguments of `paraphrase_loss` as a dict, `forward` adds that task's weighted loss."""

    config: HanPaNEConfig
    base_class = HanPaNEModel
    _keys_to_ignore_on_load_unexpected = [r"^decoder\."]  # noqa: RUF012

    def __init__(self, config: HanPaNEConfig) -> None:
        super().__init__(config)
        self.decoder = self._build_decoder() if config.decoder_hidden_size else None
        if self.decoder is not None:
            self.post_init()

    def add_decoder(self, words: Sequence[str], hidden_size: int) -> None:
        """Give the tagger a new, untrained decoder that writes these words."""
        self.config.decoder_words = list(words)
        self.config.decoder_vocab_size = len(SPECIAL_TARGETS) + len(words)
        self.config.decoder_hidden_size = hidden_size
        self.decoder = self._build_decoder().to(self.device, self.dtype).apply(self._init_weights)

    def drop_decoder(self) -> None:
        """Tagging does not use the decoder, so a model saved after this tags the same and is smaller."""
        self.config.decoder_hidden_size, self.config.decoder_words, self.decoder = 0, [], None

    def paraphrase_loss(self, targets: Tensor, **inputs: Tensor) -> Tensor:
        """The mean loss a word of writing `targets`, which `DecoderWords` encoded, from tokenized sentences."""
        return self._decoder().loss(*self._read_sources(inputs), targets)

    @torch.no_grad()
    def paraphrase(self, sentences: Sequence[str], tokenizer: PreTrainedTokenizerBase, *, beams: int = 1) -> list[str]:
        """Rewrite each sentence, greedily or with a beam. A word outside the decoder's vocabulary comes as [UNK]."""
        decoder, words = self._decoder(), DecoderWords(self.config.decoder_words)
        if len(words.words) != self.config.decoder_vocab_size:
            raise ValueError("This decoder has no words to write. Train it with a recipe's `paraphrase` section.")
        if isinstance(sentences, str) or beams < 1:
            raise ValueError("Pass a list of sentences, and at least one beam.")
        results = [""] * len(sentences)
        filled = [number for number, sentence in enumerate(sentences) if tokenizer.tokenize(sentence)]
        for first in range(0, len(filled), _SENTENCES_A_SEARCH):
            numbers = filled[first : first + _SENTENCES_A_SEARCH]
            inputs = tokenizer([sentences[number] for number in numbers], padding=True, return_tensors="pt")
            states, mask = self._read_sources(inputs.to(self.device))
            limits = (2 * mask.sum(1) + 30).tolist()  # a systematic name can be dozens of words
            rows = decoder.search(states, mask, beams=beams, max_words=max(limits)).tolist()
            for number, row, limit in zip(numbers, rows, limits, strict=True):
                results[number] = words.decode(row[:limit])
        return results

    def _with_other_tasks(self, loss: Tensor, paraphrases: Mapping[str, Tensor] | None = None, **_: Any) -> Tensor:
        return loss + self.config.paraphrase_weight * self.paraphrase_loss(**paraphrases) if paraphrases else loss

    def _read_sources(self, inputs: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        # The paper shares the character layers and the BiLSTM; the table of words learns from tagging alone.
        states = self.model(**inputs, freeze_words=True, return_dict=True)[0]
        return states, inputs["attention_mask"].bool()

    def _decoder(self) -> ParaphraseDecoder:
        if self.decoder is None:
            raise ValueError("This model has no paraphrase decoder.")
        return self.decoder

    def _build_decoder(self) -> ParaphraseDecoder:
        return ParaphraseDecoder(
            encoder_size=2 * self.config.hidden_size,
            vocab_size=self.config.decoder_vocab_size,
            embedding_size=self.config.decoder_embedding_size,
            hidden_size=self.config.decoder_hidden_size,
        )
