"""Running a model in torch, on whatever device it is on."""

import numpy as np
import torch

from hanpane.models.chain import Array
from hanpane.models.lexicon import EncodedTexts, Lexicon
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.runtimes.windows import window_rows


def cpu_has_bf16() -> bool:
    # Without these instructions the LSTM kernel is slower than in fp32, or crashes.
    return torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()


class TorchRuntime:
    """Scores cross to the host once, and are decoded there: the stretches in doubt are too short to fill a GPU."""

    def __init__(self, model: WordTaggerForTokenClassification, lexicon: Lexicon) -> None:
        self.model = model
        self.lexicon = lexicon
        self.kind = f"torch-{model.device.type}"
        on_cpu = model.device.type == "cpu"
        self.transitions = model.crf.transitions.detach().float().cpu().numpy()
        # A device holds the states of one batch for each process that feeds it.
        self.characters_a_batch = 200_000 if on_cpu else 500_000
        self.words_a_call = 8192 if on_cpu else 262_144
        if model.model.strings is not None:  # which hold a wide state for each character
            self.words_a_call //= 2 if on_cpu else 16

    @torch.inference_mode()
    def read(self, encoded: EncodedTexts) -> tuple[np.ndarray, Array]:
        encoder, strings = self.model.model.encoder, self.model.model.strings
        word_ids, char_ids = map(self._tensor, self.lexicon.look_up(encoded.forms))
        vectors = encoder.join(encoder.word_embeddings(word_ids), encoder.spell(char_ids))
        form_ids, spacing_ids, name_places = map(
            self._tensor, (encoded.form_ids, encoded.spacing_ids, encoded.name_places)
        )
        states = vectors.new_empty(len(form_ids), 2 * self.model.config.hidden_size)
        for rows in window_rows(encoded.bounds, self.words_a_call):
            positions, mask, kept = map(self._tensor, rows)
            forms, spacing, lengths = form_ids[positions], spacing_ids[positions], mask.sum(1)
            # The language models are nearly all of the work, and bf16 moves their states by under 1%.
            with torch.autocast("cpu", torch.bfloat16, enabled=strings is not None and cpu_has_bf16()):
                context = None if strings is None else strings(char_ids[forms], spacing, lengths)
                row_states = encoder.contextualise(vectors[forms], lengths, spacing, name_places[positions], context)
            states[positions[kept]] = row_states[kept].to(states.dtype)
        return self.model.emitter(states).float().cpu().numpy(), states

    @torch.inference_mode()
    def type_spans(self, states: Array, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        assert self.model.typer is not None
        type_scores, mention_states = self.model.typer.type_spans(states, self._tensor(firsts), self._tensor(lasts))
        return type_scores.float().cpu().numpy(), mention_states.float().cpu().numpy()

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, device=self.model.device)
