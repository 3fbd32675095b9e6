"""Keeping what the starting model knew."""

import json
import shutil
from itertools import product
from random import Random

import numpy as np
import pytest
import torch

from hanpane import DEFAULT_MODEL, Document, Mention, Tagger
from hanpane.cli.main import main
from hanpane.evaluation.confidence import Confidences
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.skimming import Skimmer
from hanpane.tagging.finder import Finder
from hanpane.training import comparison, rehearsal
from hanpane.training.calibration import fitted_temperature
from hanpane.training.inheritance import Inheritance, inherit
from hanpane.training.made_up_text import MadeUpText
from hanpane.training.tuning import Tuning

from ..tiny import tiny_model


def slots(types):
    """A document with one word for each type; None leaves a word unmarked."""
    mentions = [Mention(2 * n, 2 * n + 1, "x", type) for n, type in enumerate(types) if type is not None]
    return Document("1", "x " * len(types), mentions)


@pytest.mark.parametrize(
    ("pairs", "types", "novel", "unmarked"),
    [  # (how often, the user's type, the model's)
        ([(2, "A", "A"), (6, None, "B"), (1, "A", None)], ["A", "B"], [], []),  # a few corrections
        ([(2, "", "A"), (6, None, "B")], ["A", "B"], [], []),
        ([(40, "Chemical", "A"), (5, None, "B"), (30, "Disease", None)], ["Chemical", "Disease"], ["Disease"], []),
        ([(30, "Disease", None), (1, "Disease", "A"), (3, None, "A")], ["A", "B", "Disease"], ["Disease"], ["A", "B"]),
        ([(10, "Drug", "A"), (30, None, "A")], ["A", "B", "Drug"], [], ["A", "B"]),
        ([(40, "A", "A"), (30, None, "B")], ["A", "B"], [], ["B"]),
    ],
)
def test_a_users_types_are_related_to_the_models(pairs, types, novel, unmarked):
    given, found = (slots([pair[side] for pair in pairs for _ in range(pair[0])]) for side in (1, 2))
    inheritance = inherit(["A", "B"], [given], [found])
    assert (inheritance.types, inheritance.novel, inheritance.unmarked) == (types, novel, unmarked)
    assert inheritance.heirs.any(1).all()
    added = sum(count for count, ours, theirs in pairs if ours is None and theirs in unmarked)
    assert len(inheritance.completed(given, found).mentions) == len(given.mentions) + added


def rehearsing(kind, inheritance):
    teacher, tokenizer = tiny_model(kind)
    tagger = Tagger(Finder.from_torch(teacher, tokenizer.lexicon), threads=1)
    documents = tagger.tag(["We added urea."])
    return rehearsal.Rehearsal(teacher, inheritance, MadeUpText(documents, documents, tagger), tokenizer.lexicon, 1.0)


@pytest.mark.parametrize("kind", ["student", "typed baseline"])
def test_rehearsal_leaves_an_unchanged_model_alone_and_pulls_a_changed_one_back(kind):
    practice = rehearsing(kind, Inheritance(["A", "B", "C"], ["A"], [], []))
    model = tiny_model(kind)[0].train()
    practice.loss(model, 200, Random(0)).backward()
    assert max(float(p.grad.abs().max()) for p in model.parameters() if p.grad is not None) < 1e-5
    model.emitter[-1].bias.data[0] += 2  # towards O
    practice.loss(model, 200, Random(0)).backward()
    assert model.emitter[-1].bias.grad[0] > 0.01 and model.training


def test_where_tags_carry_types_each_may_become_its_heir_and_o_a_novel_one():
    practice = rehearsing("typed baseline", Inheritance(["A", "B", "C"], ["X"], ["Y"], []))
    allowed = practice._tag_heirs(tiny_model("typed baseline", mention_types=["X", "Y"])[0])
    old, new = ["O", *map("".join, product("abc", "BI"))], np.array(["O", "xB", "xI", "yB", "yI"])
    heirs = {tag: list(new[row]) for tag, row in zip(old, allowed, strict=True)}
    assert (heirs["O"], heirs["aB"], heirs["cI"]) == (["O", "yB", "yI"], ["xB"], ["xI"])
    shared = rehearsal._shared_out(torch.eye(7)[:1], torch.tensor([[0.1, 0.3, 0.3, 0.1, 0.2]]), allowed)
    assert shared[0].tolist() == pytest.approx([0.25, 0, 0, 0.25, 0.5])


def test_a_corrected_word_is_not_rehearsed():
    model, tokenizer = tiny_model("hanpane")
    given = Document("1", "So we gave them Zorbex and Quux with water.", [Mention(16, 22, "Zorbex", "A")])
    found = Document("1", given.text, [Mention(27, 31, "Quux", "A")])
    text = MadeUpText([given], [found], Tagger(Finder.from_torch(model, tokenizer.lexicon), threads=1))
    samples = " ".join(text.sample(200, Random(seed)) for seed in range(50))
    assert "gave them" in samples and "Zorbex" not in samples and "Quux" not in samples and samples.isprintable()


def test_calibration_recovers_a_known_temperature_and_a_few_mentions_hardly_move_it():
    random = np.random.default_rng(0)
    log_odds = random.normal(3, 3, 20_000)
    is_right = random.random(len(log_odds)) < 1 / (1 + np.exp(-log_odds / 2))
    scores = 1 / (1 + np.exp(-log_odds))
    assert fitted_temperature(Confidences(scores, is_right, 0), 1.5) == pytest.approx(3, rel=0.07)
    assert fitted_temperature(Confidences(np.full(4, 0.9), np.full(4, True), 0), 1.5) == pytest.approx(1.5, rel=0.1)


@pytest.mark.parametrize(
    ("after", "words"),
    [
        (["Drug", "Drug", None, None], "did not help"),
        (["Drug", None, None, None], "did not help"),
        (["Drug", None, None, "Gene"], "cost 30.0 points"),
        (["Drug", "Drug", "Drug", None], "Tuning helped"),
    ],
)
def test_the_verdict_follows_the_held_out_scores(after, words):
    gold, before = slots(["Drug", "Drug", "Drug", "Gene"]), slots(["A", "B", None, None])
    rows = comparison.compare([before], [slots(after)], [gold], Inheritance(["A", "B"], ["Drug"], ["Gene"], []))
    assert [(row["types"], row["before"]) for row in rows] == [("Drug", 80.0), ("Gene", None)]
    assert words in comparison.verdict({"split": comparison.HELD_OUT, "rows": rows})


def test_corrections_stick_and_other_names_stay(tmp_path, capsys):
    sentences = {"The wafers were rinsed in blue dip before etching.": ["blue dip"], "We met at the Cobalt hotel.": []}
    with (tmp_path / "fixes.jsonl").open("w") as file:
        for text, names in sentences.items():
            mentions = [{"start": text.index(n), "end": text.index(n) + len(n), "type": "TRIVIAL"} for n in names]
            print(json.dumps({"text": text, "mentions": mentions}), file=file)
    main(["train", "--data", str(tmp_path / "fixes.jsonl"), "-o", str(tmp_path / "model"), "--steps", "30"])
    assert "is not known" in capsys.readouterr().out
    other = "Mice got caffeine, ibuprofen or 4-nitrophenol in their food, and blood was taken for NaCl assays."
    *fixed, kept = Tagger(tmp_path / "model").tag([*sentences, other])
    assert [[mention.text for mention in document.mentions] for document in fixed] == list(sentences.values())
    assert [mention.text for mention in kept.mentions] == ["caffeine", "ibuprofen", "4-nitrophenol", "NaCl"]


@pytest.mark.parametrize(
    ("marked", "still_ordinary"),
    [
        ([("urea", "TRIVIAL")], {"blue", "dip", "low", "mood", "in"}),
        ([("blue dip", "TRIVIAL")], {"low", "mood", "in"}),
        ([("urea in blue dip", "TRIVIAL")], {"low", "mood", "in"}),  # its end is out of reach
        ([("low mood", "Disease")], None),
        ([("low mood", ""), ("urea", "")] * 11, None),
    ],
)
def test_skimming_never_passes_over_what_the_user_marks(tmp_path, marked, still_ordinary):
    start = ModelFolder(shutil.copytree(DEFAULT_MODEL, tmp_path / "start"))
    start.save_skimmer(Skimmer(frozenset({"blue", "dip", "low", "mood", "in"}), 1))
    documents = [Document("1", name, [Mention(0, len(name), name, type)]) for name, type in marked]
    skimmer = Tuning(start, documents, 1.0).skimmer(documents)
    assert (skimmer and skimmer.ordinary) == still_ordinary
