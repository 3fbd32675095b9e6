"""Decoding in short stretches against the CRF on each whole text."""

import numpy as np
import pytest
import torch

from hanpane.models.crf import CRF
from hanpane.models.lexicon import Lexicon
from hanpane.runtimes.settings import Settings
from hanpane.tagging.decoding import decode


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("scheme", "types"), [("BIOES", ["A"]), ("BIOES", ["A", "B"]), ("BIO", ["A", "B"])])
def test_skipping_words_changes_no_path(scheme, types, seed):
    random = np.random.default_rng(seed)
    settings = Settings(types, 0, scheme, mention_bias=0, temperature=1, abbreviations=False)
    crf = CRF(settings.scheme.size, allowed=settings.scheme.allowed)
    crf.transitions.data = torch.tensor(random.normal(size=crf.transitions.shape))
    lexicon = Lexicon([], [])
    encoded = lexicon.encode([lexicon.split("w " * length) for length in (1, 300, 2, 80)])
    emissions = random.normal(scale=3, size=(383, crf.num_tags))
    emissions[:, 0] += np.repeat(random.choice([0, 8, 25], 77), 5)[:383]

    spans = decode(emissions, encoded, settings, crf.transitions.data.numpy())
    texts = np.split(emissions, encoded.bounds[1:-1])
    path = torch.cat([crf.decode(torch.tensor(text)[None])[0] for text in texts]).numpy()
    assert len(spans.firsts) > 20
    assert np.array_equal(spans[:2], settings.scheme.spans(path))
    assert np.array_equal(spans.types, settings.scheme.types[path[spans.firsts]])


@pytest.mark.parametrize(("temperature", "expected"), [(1, 0.9), (2, 0.75)])
def test_the_temperature_divides_a_spans_log_odds(temperature, expected):
    settings = Settings(["A"], 0, "BIO", mention_bias=0, temperature=temperature, abbreviations=False)
    lexicon = Lexicon([], [])
    spans = decode(np.log([[1, 9, 1]]), lexicon.encode([lexicon.split("w")]), settings, np.zeros((4, 4)))
    assert spans.probabilities == pytest.approx([expected])
