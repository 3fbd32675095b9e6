import copy
import json
import shutil
import subprocess
import sys

import pytest
from transformers import BertConfig, BertForTokenClassification, BertTokenizer, TokenClassificationPipeline, pipeline

import hanpane.auto  # noqa: F401
from hanpane import DEFAULT_MODEL, Tagger
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.skimming import Skimmer
from hanpane.training.publishing import model_files, publish_model

from ..texts import ABSTRACTS
from ..tiny import save_tiny_model

TEXTS = ["", *ABSTRACTS, "It was late. " * 600 + "We added 2,4-dinitrophenol.", " "]


@pytest.fixture(scope="module")
def ours():
    return pipeline("token-classification", model=DEFAULT_MODEL, aggregation_strategy="simple", device="cpu")


@pytest.mark.parametrize("batch_size", [1, 4])
def test_the_pipeline_gives_taggers_mentions(ours, batch_size):
    found = [
        [(e["start"], e["end"], e["word"], e["entity_group"]) for e in row]
        for row in ours(TEXTS, batch_size=batch_size)
    ]
    assert found == [[(m.start, m.end, m.text, m.type) for m in d.mentions] for d in Tagger(device="cpu").tag(TEXTS)]
    assert found[-2][0][2] == "2,4-dinitrophenol"


def test_one_text_a_generator_and_ignored_labels(ours):
    assert ours("") == []
    assert [row[0]["word"] for row in ours(f"We added {name}." for name in ("urea", "NaCl"))] == ["urea", "NaCl"]
    assert [entity["word"] for entity in ours("We added urea and NaCl.", ignore_labels=["FORMULA"])] == ["urea"]


def test_without_aggregation_each_word_is_source_text(ours):
    rows = ours(["We added Acetic acid.", ""], aggregation_strategy="none", batch_size=2)
    assert [[(entity["word"], entity["entity"][0]) for entity in row] for row in rows] == [
        [("Acetic", "B"), ("acid", "I")],
        [],
    ]


def test_the_export_runs_only_while_it_has_the_models_weights(ours):
    assert ours("We added urea.")[0]["score"] == Tagger().tag(["We added urea."])[0].mentions[0].score
    changed = copy.deepcopy(ours)
    assert changed("We added urea.") == ours("We added urea.")
    changed.model.emitter[-1].bias.data[0] += 100
    assert changed("We added urea.") == []


def test_a_model_on_the_hub_is_skimmed_and_runs_on_its_export(hub, tmp_path):
    folder = shutil.copytree(DEFAULT_MODEL, tmp_path / "model")
    ModelFolder(folder).save_skimmer(Skimmer(frozenset({"We", "added", "urea", "."}), 1))
    publish_model(folder, "tester/skimming")
    texts = ["We added urea.", *ABSTRACTS]
    found = pipeline("ner", model="tester/skimming", aggregation_strategy="simple")(texts)
    assert found[0] == []
    assert [[e["score"] for e in row] for row in found] == [
        [m.score for m in document.mentions] for document in Tagger(folder, runtime="onnx").tag(texts)
    ]


def test_the_model_stays_on_the_cpu_where_there_is_a_gpu(ours, monkeypatch):
    monkeypatch.setattr("transformers.pipelines.base.is_torch_cuda_available", lambda: True)
    assert pipeline("ner", model=ours.model, tokenizer=ours.tokenizer).device.type == "cpu"


def test_given_words(ours):
    (entities,) = ours([["We", "added", "2,4-dinitrophenol", "."]], is_split_into_words=True)
    assert [(entity["word"], entity["start"]) for entity in entities] == [("2,4-dinitrophenol", 9)]


def test_other_models_get_transformers_own_pipeline():
    config = BertConfig(vocab_size=9, hidden_size=4, num_hidden_layers=1, num_attention_heads=1, intermediate_size=4)
    theirs = pipeline("ner", model=BertForTokenClassification(config), tokenizer=BertTokenizer())
    assert type(theirs) is TokenClassificationPipeline


def test_remote_code_works_without_the_package(tmp_path):
    code = """
import json, sys
sys.modules["hanpane"] = None  # importing it now fails
from transformers import AutoModel, AutoModelForTokenClassification, AutoTokenizer, pipeline
chemical, tiny, copy = sys.argv[1:4]
for auto in (AutoModelForTokenClassification, AutoTokenizer):
    auto.from_pretrained(tiny, trust_remote_code=True).save_pretrained(copy)
inputs = AutoTokenizer.from_pretrained(copy, trust_remote_code=True)(["a b", "c"], padding=True, return_tensors="pt")
assert AutoModel.from_pretrained(copy, trust_remote_code=True)(**inputs).last_hidden_state.shape == (2, 2, 14)
assert pipeline("token-classification", model=copy, trust_remote_code=True)("a")  is not None
tagger = pipeline("token-classification", model=chemical, aggregation_strategy="simple", trust_remote_code=True)
print(json.dumps([[entity["word"] for entity in row] for row in tagger(sys.argv[4:], batch_size=2)]))
"""
    texts = ["", "", "We added 2,4-dinitrophenol and CO\u2082.", "", TEXTS[-2]]
    (chemical := tmp_path / "chemical").mkdir()
    for name, path in model_files(DEFAULT_MODEL).items():
        if "/" not in name:
            shutil.copyfile(path, chemical / name)
    folders = chemical, save_tiny_model("mention2vec", tmp_path / "tiny"), tmp_path / "copy"
    result = subprocess.run([sys.executable, "-c", code, *folders, *texts], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == [[], [], ["2,4-dinitrophenol", "CO\u2082"], [], ["2,4-dinitrophenol"]]
