"""A recipe from start to finish: stopping, resuming, several processes, publishing."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import AutoModel, pipeline

from hanpane import DEFAULT_MODEL, HanpaneError, Tagger
from hanpane.cli.main import main
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.training import arguments, finishing, run, run_folder
from hanpane.training.card import write_card
from hanpane.training.checkpoints import ResumableTrainer, last_whole_checkpoint
from hanpane.training.publishing import model_files
from hanpane.training.recipe import Card
from hanpane.training.recipe_file import read_recipe

from ..test_stored import STORED
from .runs import TRAIN, stopped_in, train_on_two_ranks


def train(recipe, folder, *overrides):
    run.train(read_recipe(recipe, [f"output_dir={folder}", *overrides]))
    return weights(folder)


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.fixture(scope="module")
def finished(small_recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    train(small_recipe, folder)
    return folder


def test_a_run_ends_in_a_model_with_its_export_card_and_curves(finished):
    (document,) = Tagger(finished, runtime="onnx").tag(["We gave folic acid for gout."])
    assert [(m.text, m.type) for m in document.mentions] == [("folic acid", "DRUG"), ("gout", "ILLNESS")]
    card = ModelCard.load(finished / "README.md")
    assert {result.metric_name: result.metric_value for result in card.data.eval_results}["typed F1"] == 100
    assert card.data.widget and "model-labelled, by a pattern" in card.text and "the tests" in card.text
    assert str(finished.parent) not in card.content + (finished / "training.json").read_text()
    curves = EventAccumulator(str(finished / "tensorboard")).Reload()
    assert [point.step for point in curves.Scalars("eval/untyped_f1")] == [15, 30, 45, 60]
    assert not (finished / "checkpoints").exists()


@pytest.mark.parametrize(
    ("owner", "name", "call"),
    [
        (ResumableTrainer, "save_optimizer", 2),
        (run, "describe_model", 1),
        (run_folder, "atomic_write", 2),
    ],
)
def test_a_stopped_run_resumes_to_the_same_weights(small_recipe, finished, tmp_path, owner, name, call):
    with stopped_in(owner, name, call):
        train(small_recipe, tmp_path)
    assert not (tmp_path / "config.json").exists()
    assert not [path for path in tmp_path.rglob("*") if path.suffix in (".bin", ".pt", ".pth")]
    assert train(small_recipe, tmp_path) == weights(finished)


def test_a_killed_process_resumes_to_the_same_weights(small_recipe, finished, tmp_path):
    process = subprocess.Popen([sys.executable, TRAIN, small_recipe, f"output_dir={tmp_path}"])
    while not (tmp_path / "checkpoints/checkpoint-30").exists() and process.poll() is None:
        time.sleep(0.002)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert train(small_recipe, tmp_path) == weights(finished)


def test_checkpoints_of_another_run_are_not_resumed(small_recipe, tmp_path):
    with stopped_in(run, "save_model"):
        train(small_recipe, tmp_path)
    with pytest.raises(HanpaneError, match=r"differs in noise\.upper_case"):
        train(small_recipe, tmp_path, "noise.upper_case=0.5")
    with pytest.raises(HanpaneError, match="differs in training"):
        train(small_recipe, tmp_path, "training.seed=5")


def test_a_finished_model_is_replaced_only_when_asked_and_only_by_a_finished_one(small_recipe, finished, tmp_path):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    with pytest.raises(HanpaneError, match="already holds a model"):
        train(small_recipe, tmp_path)
    with stopped_in(run, "save_model"):
        train(small_recipe, tmp_path, "overwrite=true", "training.seed=5")
    assert weights(tmp_path) == weights(finished)
    assert train(small_recipe, tmp_path, "overwrite=true", "training.seed=5") != weights(finished)


def test_a_folder_of_other_files_is_left_alone(small_recipe, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(HanpaneError, match="other files"):
        train(small_recipe, tmp_path)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("trainig.seed=1", "'trainig' in the recipe; did you mean 'training'"),
        ("training.learning_rat=1", "'learning_rat' in training; did you mean 'learning_rate'"),
        ("model.hiden_size=1", "'hiden_size' in model"),
        ("train.0.shar=1", "'shar' in train"),
        ("window_words=many", "window_words must be of type int"),
        ("model.hidden_size=big", "hidden_size"),
        ("model.tag_scheme=BILOU", "BILOU"),
        ("training.learning_rate=fast", "learning_rate"),
        ("train.0.types=Drug", "no mention has the type 'Drug'"),
        ("precision=fp16", "this CPU cannot train these models in fp16"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(small_recipe, tmp_path, override, message):
    with pytest.raises(HanpaneError, match=message):
        train(small_recipe, tmp_path, "training.use_cpu=true", override)


def test_a_number_with_an_exponent_is_a_number(small_recipe):
    assert read_recipe(small_recipe, ["training.learning_rate=5e-4"]).training["learning_rate"] == 0.0005


def test_a_cpu_without_bf16_says_so_or_takes_fp32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert arguments.choose_precision("auto", on_cpu=True) == "fp32"
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "bf16")
    with pytest.raises(HanpaneError, match="cannot train these models in bf16; use fp32"):
        arguments.choose_precision("auto", on_cpu=True)


def test_two_ranks_agree_and_count_each_document_once(small_recipe, tmp_path):
    first, second = train_on_two_ranks(small_recipe, tmp_path, "precision=auto")
    assert first["weights"] == second["weights"]
    evaluations = [entry for entry in first["log"] if "eval_documents" in entry]
    assert {entry["eval_documents"] for entry in evaluations} == {7}
    assert evaluations[-1]["eval_typed_f1"] > 0.9
    assert json.loads((tmp_path / "model/training.json").read_text())["processes"] == 2


def test_the_bundled_model_is_published_privately_and_reloads(hub):
    main(["publish", "tester/chemicals"])
    repository = hub.models["tester/chemicals"]
    assert repository.private and {"README.md", "crf.py", "pipeline.py", "onnx/context.onnx"} <= set(repository.files)
    texts = ["We added 2,4-dinitrophenol."]
    assert Tagger("tester/chemicals", runtime="onnx").tag(texts) == Tagger(DEFAULT_MODEL, runtime="onnx").tag(texts)
    assert AutoModel.from_pretrained("tester/chemicals").config.model_type == "hanpane"
    for remote in (None, True):
        tagger = pipeline("ner", model="tester/chemicals", aggregation_strategy="simple", trust_remote_code=remote)
        assert [entity["word"] for entity in tagger(texts[0])] == ["2,4-dinitrophenol"]


def test_a_failed_push_loses_no_training_and_says_how_to_retry(small_recipe, finished, tmp_path, hub):
    hub.fail_uploads = True
    with pytest.raises(HanpaneError, match=f"To retry: hanpane publish {tmp_path} tester/notes$"):
        train(small_recipe, tmp_path, "push.repository=tester/notes")
    hub.fail_uploads = False
    (tmp_path / "secret.py").write_text("")
    main(["publish", str(tmp_path), "tester/notes"])
    files = hub.models["tester/notes"].files
    assert files["model.safetensors"] == weights(finished)
    assert not [name for name in files if name.startswith(("secret", "tensorboard"))]


def test_a_public_repository_gets_nothing_unless_that_is_asked_for(finished, hub):
    main(["publish", str(finished), "tester/open", "--public"])
    with pytest.raises(SystemExit, match="is public"):
        main(["publish", str(finished), "tester/open"])
    assert not hub.models["tester/open"].private and len(hub.models["tester/open"].commits) == 1


def test_public_opens_a_private_repository_once_the_upload_is_whole(finished, hub):
    main(["publish", str(finished), "tester/notes"])
    hub.fail_uploads = True
    with pytest.raises(SystemExit, match="To retry"):
        main(["publish", "tester/notes", "--public"])
    assert hub.models["tester/notes"].private
    hub.fail_uploads = False
    main(["publish", str(finished), "tester/notes", "--public"])
    assert not hub.models["tester/notes"].private


def test_a_revision_pins_a_model_on_the_hub(small_recipe, finished, hub):
    main(["publish", str(finished), "tester/notes"])
    first = hub.models["tester/notes"].sha
    main(["publish", str(STORED / "model-1"), "tester/notes"])
    assert weights(ModelFolder("tester/notes").path) == weights(STORED / "model-1")
    recipe = read_recipe(small_recipe, ["start_from=tester/notes", f"revision='{first}'"])
    assert weights(recipe.starting_model.path) == weights(finished)
    with pytest.raises(HanpaneError, match="did not give it"):
        ModelFolder("tester/notes", "v2")
    with pytest.raises(HanpaneError, match="this is a folder"):
        ModelFolder(finished, first)


@pytest.mark.parametrize("text", ["${oc.env:HOME}", "costs ${", "???", r"\${a} 5%20 é"])
def test_a_recipes_text_stays_text(small_recipe, tmp_path, text):
    (tmp_path / "a.yaml").write_text(json.dumps({"extends": str(small_recipe), "card": {"title": "A", "notes": text}}))
    (tmp_path / "b.yaml").write_text(
        json.dumps({"extends": "a.yaml", "card": {"title": text}, "train": {"paths": text}})
    )
    recipe = read_recipe(tmp_path / "b.yaml", [f"card.description={json.dumps(text)}"])
    assert [recipe.card.title, recipe.card.notes, recipe.card.description, *recipe.train[0].paths] == [text] * 4


def test_a_checkpoint_with_a_pickle_is_refused(tmp_path):
    (tmp_path / "checkpoint-5").mkdir()
    (tmp_path / "checkpoint-5/rng_state.pth").touch()
    with pytest.raises(HanpaneError, match=r"rng_state\.pth.*pickle"):
        last_whole_checkpoint(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("with_export", [True, False])
def test_no_file_is_mapped_when_its_folder_moves(small_recipe, tmp_path, monkeypatch, with_export):
    def rename(folder, target):
        assert not [line for line in Path("/proc/self/maps").read_text().splitlines() if str(tmp_path) in line]
        os.rename(folder, target)  # noqa: PTH104

    monkeypatch.setattr(finishing, "can_export", lambda _: with_export)
    with stopped_in(ResumableTrainer, "save_optimizer", 2):
        train(small_recipe, tmp_path, "training.max_steps=16")
    monkeypatch.setattr(Path, "rename", rename)
    assert train(small_recipe, tmp_path, "training.max_steps=16")


@pytest.mark.parametrize(("name", "type"), [("Données (été).jsonl", "donnees-ete-jsonl"), ("化学", "unknown")])
def test_a_cards_dataset_type_is_ascii(finished, tmp_path, name, type):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    record = json.loads((finished / "training.json").read_text())
    record["results"][0]["name"] = name
    write_card(tmp_path, Card(), record)
    result = ModelCard.load(tmp_path / "README.md").data.eval_results[0]
    assert (result.dataset_name, result.dataset_type) == (name, type)


def test_the_bundled_folder_loads_as_remote_code_and_is_published_with_the_real_code():
    assert not [path for path in Path(DEFAULT_MODEL).iterdir() if path.is_symlink()]
    tagger = pipeline("ner", model=DEFAULT_MODEL, aggregation_strategy="simple", trust_remote_code=True)
    assert [entity["word"] for entity in tagger("We added 2,4-dinitrophenol.")] == ["2,4-dinitrophenol"]
    code = {name: path.read_text() for name, path in model_files(DEFAULT_MODEL).items() if name.endswith(".py")}
    assert "class CRF" in code["crf.py"] and not re.search(r"^\s*(from|import) hanpane", "".join(code.values()), re.M)
