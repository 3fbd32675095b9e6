"""The paraphrase task, virtual examples and contextual string embeddings, from a recipe to a model folder."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from safetensors.torch import load_file

from hanpane.cli.main import main
from hanpane.corpora.paraphrases import CARD, Paraphrases
from hanpane.corpora.publishing import built, write_dataset
from hanpane.documents import Document
from hanpane.errors import HanpaneError, InputError
from hanpane.models.character_lm import ContextualStrings
from hanpane.models.lexicon import UNKNOWN, Lexicon
from hanpane.training.checkpoints import ResumableTrainer
from hanpane.training.language_models import CharacterLM
from hanpane.training.paraphrase_task import TwoTaskItems, load_pairs
from hanpane.training.rare import RareHider
from hanpane.training.recipe import LanguageModels, Paraphrase
from hanpane.training.recipe_file import read_recipe
from hanpane.training.run import train
from hanpane.training.state_folder import state_cache
from hanpane.training.windows import SourceWindows

from ..tiny import SIZES, save_tiny_model
from .runs import stopped_in, train_on_two_ranks

EXAMPLES = Path(__file__).parents[2] / "examples"
SYSTEMS = ["baseline", "ve-minus-p", "ve-plus-p", "hanpane-minus-p", "hanpane-plus-p"]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    text, synonyms = folder / "text.jsonl", folder / "CID-Synonym"
    rows = (
        {"id": str(n), "text": f"We added urea to flask {n}.", "mentions": [{"start": 9, "end": 13, "type": "A"}]}
        for n in range(30)
    )
    text.write_text("".join(json.dumps(row) + "\n" for row in rows))
    synonyms.write_text("1\turea\n1\tcarbamide\n2\tbenzene\n")
    with built(Paraphrases, text=[text], synonyms=[synonyms]) as splits:
        write_dataset(splits, CARD, folder / "pairs")
    for way in ("forward", "backward"):
        CharacterLM(["<pad>", "<unk>", *"urea \n"], 3, 4, backward=way == "backward").save(folder / way)
    fields = {
        "output_dir": "unused",
        "model": SIZES,
        "train": [{"paths": str(text)}],
        "window_words": 12,
        "rare_unknown": 0.25,
        "language_models": {way: str(folder / way) for way in ("forward", "backward")},
        "paraphrase": {"pairs": str(folder / "pairs"), "pairs_a_window": 0.75},
        "replacement": {"synonyms": str(synonyms)},
        "training": {"max_steps": 4, "save_steps": 2, "per_device_train_batch_size": 2, "report_to": []},
    }
    (folder / "recipe.yaml").write_text(yaml.safe_dump(fields))
    return folder / "recipe.yaml"


def trained(recipe, folder, *overrides):
    train(read_recipe(recipe, [f"output_dir={folder}", *overrides]))
    return load_file(folder / "model.safetensors")


def test_a_resumed_run_ends_as_a_whole_one_and_paraphrases(recipe, tmp_path, capsys):
    whole = trained(recipe, tmp_path / "whole")
    with stopped_in(ResumableTrainer, "save_optimizer", call=2):
        trained(recipe, tmp_path / "resumed")
    torch.testing.assert_close(trained(recipe, tmp_path / "resumed"), whole, atol=1e-7, rtol=0)
    frozen = load_file(recipe.parent / "backward")["lstm.weight_hh_l0"]
    assert whole["model.strings.backwards.lstm.weight_hh_l0"].equal(frozen.float())

    capsys.readouterr()
    main(["paraphrase", "--model", str(tmp_path / "whole"), "--text", "We added urea. Then we left.", "--beams", "2"])
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(line["text"], type(line["paraphrase"])) for line in lines] == [
        ("We added urea.", str),
        ("Then we left.", str),
    ]


def test_other_seeds_and_systems_find_the_states_on_disk(recipe, tmp_path, monkeypatch):
    baseline = "paraphrase=null", "replacement=null", "rare_unknown=0", "training.max_steps=10"
    baseline += (f"test=[{{paths: {recipe.parent / 'text.jsonl'}}}]",)
    shared = f"language_models.cache_folder={tmp_path / 'states'}"
    in_memory = trained(recipe, tmp_path / "memory", *baseline, "training.seed=2")
    trained(recipe, tmp_path / "first", *baseline, shared, "training.seed=1", "model.hidden_size=3")
    with monkeypatch.context() as patch:
        patch.setattr(ContextualStrings, "_read", None)
        from_disk = trained(recipe, tmp_path / "second", *baseline, shared, "training.seed=2")
    torch.testing.assert_close(from_disk, in_memory, atol=1e-5, rtol=0)


def test_a_folder_of_states_tells_models_apart_and_keeps_to_its_size(tmp_path):
    def filled(strings, gb):
        strings.train().cache = state_cache(strings, LanguageModels("", "", gb, str(tmp_path)), "fp32")
        inputs = torch.tensor([[[2]], [[3]], [[4]]]), torch.zeros(3, 1, dtype=torch.long), torch.ones(3).long()
        torch.testing.assert_close(strings(*inputs).float(), strings._read(*inputs), atol=1e-3, rtol=0)
        return len(strings.cache.rows)

    one, another = ContextualStrings(5, 3, 4), ContextualStrings(5, 3, 4)
    assert [filled(one, 40e-9), filled(one, 40e-9), filled(another, 1)] == [2, 2, 3]  # a row has 16 bytes


@pytest.mark.parametrize("keep", [True, False])
def test_a_model_without_a_decoder_can_take_one(recipe, tmp_path, keep):
    start = save_tiny_model("student", tmp_path / "start")
    overrides = f"start_from={start}", "language_models=null", f"paraphrase.keep_decoder={keep}"
    added = trained(recipe, tmp_path / "next", *overrides).keys() - load_file(start / "model.safetensors").keys()
    assert {name.split(".")[0] for name in added} == ({"decoder"} if keep else set())
    with pytest.raises(SystemExit, match="no paraphrase decoder"):
        main(["paraphrase", "--model", str(start), "--text", "urea"])


def test_two_ranks_train_both_tasks(recipe, tmp_path):
    reports = train_on_two_ranks(recipe, tmp_path)
    assert reports[0]["weights"] == reports[1]["weights"]
    assert any(name.startswith("decoder.") for name in reports[0]["weights"])


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("paraphrase.pairs_a_window=0.1", "a pair in every batch"),
        ("paraphrase.form=P", "unknown value 'P'"),
        ("model.lm_hidden_size=9", "its size is 4"),
        ("model_type=mention2vec", "need model_type: hanpane"),
        ("replacement.source=1", "from 0 to 0"),
    ],
)
def test_mistakes_in_a_recipe_are_named(recipe, tmp_path, override, message):
    with pytest.raises(HanpaneError, match=message):
        trained(recipe, tmp_path, override)


def test_each_epoch_has_every_pair_and_a_batch_like_lengths():
    pairs = [(str(number), "a " * (number % 50)) for number in range(403)]
    items = TwoTaskItems(range(1000), pairs, 2, seed=0, batch_size=4)
    drawn = [pair for index in range(403) for pair in items[index][1]]
    assert sorted(drawn[:403]) == sorted(drawn[403:]) == sorted(pairs)
    spreads = [np.ptp([len(target.split()) for _, target in drawn[at : at + 8]]) for at in range(0, 800, 8)]
    assert sorted(spreads)[-3] <= 2  # An epoch's first and last batch take what is left over.


def test_pairs_that_are_made_again_are_read_again(recipe, tmp_path):
    inputs = {"text": [recipe.parent / "text.jsonl"], "synonyms": [recipe.parent / "CID-Synonym"]}
    for count in (20, 10):
        with built(Paraphrases, count=count, **inputs) as splits:
            write_dataset(splits, CARD, tmp_path / "pairs")
        assert len(load_pairs(Paraphrase(str(tmp_path / "pairs")))) == count


def test_pairs_can_be_cut_to_the_words_around_a_name(recipe):
    pairs = load_pairs(Paraphrase(str(recipe.parent / "pairs"), context_words=1))
    assert set(pairs) == {("added urea to", "added carbamide to")}


@pytest.mark.parametrize("overrides", [[], [f"overlay={EXAMPLES}/configs/hanpane/gpu.yaml"]])
def test_the_five_systems_differ_only_in_their_use_of_synonyms(overrides):
    recipes = [read_recipe(EXAMPLES / f"configs/hanpane/{name}.yaml", overrides) for name in SYSTEMS]
    assert [(r.replacement and r.replacement.form, r.paraphrase and r.paraphrase.form) for r in recipes] == [
        *((None, None), ("-P", None), ("+P", None), (None, "-P"), (None, "+P"))
    ]
    assert len({recipe.output_dir for recipe in recipes}) == 5
    for recipe in recipes:
        assert (recipe.training, recipe.model, recipe.train) == (
            recipes[0].training,
            recipes[0].model,
            recipes[0].train,
        )
        assert recipe.language_models == recipes[0].language_models is not None


def test_a_recipe_extends_others_key_by_key(tmp_path):
    (tmp_path / "a.yaml").write_text("{output_dir: a, train: {paths: x}, training: {seed: 1, max_steps: 5}}")
    (tmp_path / "b.yaml").write_text("{extends: a.yaml, training: {seed: 2}}")
    assert read_recipe(tmp_path / "b.yaml").training == {"seed": 2, "max_steps": 5}
    (tmp_path / "a.yaml").write_text("extends: b.yaml")
    with pytest.raises(InputError, match="extends itself"):
        read_recipe(tmp_path / "b.yaml")


def test_same_cuts_repeat_the_windows_in_a_new_order():
    documents = [Document(str(n), f"Text {n} has a few words in it.") for n in range(20)]
    windows = SourceWindows(documents, Lexicon([], []), 10, 0, same_cuts=True)
    size = windows.windows_an_epoch
    first, second = ([windows[epoch * size + n].text for n in range(size)] for epoch in (0, 1))
    assert first != second
    assert sorted(first) == sorted(second)


def test_rare_words_and_characters_are_hidden_at_the_stated_rate():
    hide = RareHider([Document("1", "a a a bb")], Lexicon(["a", "bb"], "ab"), 1.0)
    ids = np.tile([0, 2, 3], (20_000, 1))
    hidden = hide({"input_ids": ids, "char_ids": ids}, np.random.default_rng(0))
    assert (hidden["input_ids"] == UNKNOWN).mean(0) == pytest.approx([0, 1 / 4, 1 / 2], abs=0.02)
    assert (hidden["char_ids"] == UNKNOWN).mean(0) == pytest.approx([0, 1 / 4, 1 / 3], abs=0.02)
