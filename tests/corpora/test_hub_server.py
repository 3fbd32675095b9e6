"""The loopback Hub, against the real client."""

import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import HfApi, snapshot_download
from huggingface_hub.errors import RepositoryNotFoundError
from transformers import AutoModel, BertConfig, BertModel


def test_a_model_goes_up_and_comes_back(hub):
    sizes = {
        "vocab_size": 8,
        "hidden_size": 4,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "intermediate_size": 4,
    }
    model = BertModel(BertConfig(**sizes))
    model.push_to_hub("tester/tiny", private=True)
    assert hub.models["tester/tiny"].private
    assert AutoModel.from_pretrained("tester/tiny").pooler.dense.weight.equal(model.pooler.dense.weight)
    weights = Path(snapshot_download("tester/tiny"), "model.safetensors").read_bytes()
    assert weights == hub.models["tester/tiny"].files["model.safetensors"]
    with pytest.raises(RepositoryNotFoundError):
        HfApi(token=False).model_info("tester/tiny")


def test_a_subprocess_uploads_a_folder(hub, tmp_path):
    (tmp_path / "onnx").mkdir()
    (tmp_path / "onnx/model.onnx").write_bytes(b"\0\1")
    code = "import huggingface_hub as h; h.create_repo('a'); h.upload_folder(repo_id='tester/a', folder_path='.')"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert hub.models["tester/a"].files == {"onnx/model.onnx": b"\0\1"}
