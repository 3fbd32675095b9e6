"""Models that earlier releases wrote still open, and tag as they did. Never regenerate these files: add new ones."""

import json
from pathlib import Path

import pytest

from hanpane import Tagger

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
def test_a_model_of_format_version_1(runtime):
    expected = json.loads((STORED / "model-1.json").read_text())
    (document,) = Tagger(STORED / "model-1", runtime=runtime, device="cpu").tag([expected["text"]])
    assert [[m.start, m.end, m.type] for m in document.mentions] == [row[:3] for row in expected["mentions"]] != []
    assert [m.score for m in document.mentions] == pytest.approx([row[3] for row in expected["mentions"]], abs=0.01)
