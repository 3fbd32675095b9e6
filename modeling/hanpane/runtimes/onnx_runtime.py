"""Running an exported model on the CPU, in int8, without torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from hanpane.models.chain import Array
from hanpane.models.lexicon import PADDING, EncodedTexts, Lexicon, padded_positions
from hanpane.runtimes.model_folder import EXPORT_FOLDER, ModelFolder, reading
from hanpane.runtimes.windows import length_groups, window_rows

# Calls this small keep the LSTM's gates in a core's own cache.
_WORDS_A_CALL = 1280
_CACHED_WORDS = 100_000
_LONGEST_CACHED_WORD = 64


class _Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # batches run side by side instead
        options.enable_mem_pattern = False  # it would keep a plan for each of the many shapes
        options.log_severity_level = 4
        with reading(path, Exception):
            self.session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        self.names = [argument.name for argument in self.session.get_inputs()]

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return self.session.run(None, dict(zip(self.names, inputs, strict=True)))


class OnnxRuntime:
    kind = "onnx"
    characters_a_batch = 200_000

    def __init__(self, folder: ModelFolder, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.transitions = folder.tensor("crf.transitions")
        self._embeddings = folder.tensor("model.encoder.word_embeddings.weight")
        graphs = folder.path / EXPORT_FOLDER
        self._words, self._context = _Graph(graphs / "words.onnx"), _Graph(graphs / "context.onnx")
        self._spans = _Graph(graphs / "spans.onnx") if folder.settings.mention_hidden_size else None
        self._known: dict[str, bytes] = {}

    def read(self, encoded: EncodedTexts) -> tuple[np.ndarray, Array]:
        """The states stay as the calls gave them, with each word's call and row: few of them are ever needed."""
        vectors = self._word_vectors(encoded.forms)
        emissions = np.empty((len(encoded.form_ids), len(self.transitions) - 1), np.float32)
        calls, rows = np.empty((2, len(encoded.form_ids)), np.int64)
        blocks: list[np.ndarray] = []
        for positions, mask, kept in window_rows(encoded.bounds, _WORDS_A_CALL):
            by_step = np.ascontiguousarray(positions.T)
            scores, states = self._context(
                vectors.take(encoded.form_ids.take(by_step), axis=0),
                mask.sum(1),
                encoded.spacing_ids.take(by_step),
                encoded.name_places.take(by_step, axis=0),
            )
            cells = np.flatnonzero(kept.T)
            words = by_step.take(cells)
            emissions[words] = scores.reshape(by_step.size, -1).take(cells, axis=0)
            calls[words], rows[words] = len(blocks), cells
            blocks.append(states.reshape(by_step.size, -1))
        return emissions, (blocks, calls, rows)

    def type_spans(self, states: Array, firsts: np.ndarray, lasts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        assert self._spans is not None
        blocks, calls, rows = states
        lengths = lasts - firsts + 1
        starts = np.cumsum(lengths) - lengths
        words = np.repeat(firsts - starts, lengths) + np.arange(lengths.sum())
        table = np.empty((len(words), blocks[0].shape[1]), np.float32)
        calls, rows = calls[words], rows[words]
        for call, block in enumerate(blocks):
            table[calls == call] = block[rows[calls == call]]

        groups = list(length_groups(lengths, _WORDS_A_CALL))
        outputs = [self._spans(table, padded_positions(starts[g], lengths[g])[0], lengths[g]) for g in groups]
        order = np.argsort(np.concatenate(groups))
        type_scores, mention_states = (np.concatenate(parts)[order] for parts in zip(*outputs, strict=True))
        return type_scores, mention_states

    def _word_vectors(self, forms: Sequence[str]) -> np.ndarray:
        """All that comes before the BiLSTM depends on the word alone, so it is computed once and kept."""
        if len(self._known) > _CACHED_WORDS:
            self._known = {}
        known = self._known
        vectors = [known.get(form, b"") for form in forms]
        new = [number for number, vector in enumerate(vectors) if not vector]
        word_ids, char_ids = self.lexicon.look_up([forms[number] for number in new])
        lengths = (char_ids != PADDING).sum(1)
        for group in length_groups(lengths, _WORDS_A_CALL):
            embeddings = self._embeddings[word_ids[group]].astype(np.float32)
            (computed,) = self._words(embeddings, char_ids[group, : lengths[group[0]]])
            for member, vector in zip(group.tolist(), map(np.ndarray.tobytes, computed), strict=True):
                number = new[member]
                vectors[number] = vector
                if len(forms[number]) <= _LONGEST_CACHED_WORD:
                    known[forms[number]] = vector
        return np.frombuffer(b"".join(vectors), np.float32).reshape(len(forms), -1)
