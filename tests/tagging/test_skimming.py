"""Reading only the words near a possible name."""

import shutil
from random import Random

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from hanpane import DEFAULT_MODEL, Document, Mention, Tagger
from hanpane.models.lexicon import Lexicon
from hanpane.models.words import BREAK
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.skimming import Skimmer
from hanpane.training.recipe import Skim
from hanpane.training.skimming import skim

LEXICON = Lexicon([], [])


@pytest.mark.parametrize("seed", range(20))
def test_the_words_read_are_those_of_a_plain_loop(seed):
    random = Random(seed)
    reach = random.randrange(4)
    pieces = ["a ", "a ", "a ", "a-", "12 ", "\t"] * 3 + ["x ", "x-"]
    texts = ["".join(random.choices(pieces, k=random.choice([0, 1, 40]))) for _ in range(6)]
    encoded = LEXICON.encode(list(map(LEXICON.split, texts)), Skimmer(frozenset({"a", "-", "00"}), reach))
    for text, first, stop in zip(texts, encoded.bounds, encoded.bounds[1:], strict=False):
        forms, starts, _, gaps = LEXICON.split(text)
        tokens = np.cumsum(gaps > 0)
        near = {tokens[i] for i in range(len(forms)) if "x" in forms[max(i - reach, 0) : i + reach + 1]}
        kept = [i for i in range(len(forms)) if tokens[i] in near]
        assert encoded.starts[first:stop].tolist() == starts[kept].tolist()
        assert [encoded.forms[number] for number in encoded.form_ids[first:stop]] == [forms[i] for i in kept]
        assert encoded.gaps[first:stop].tolist() == [gaps[i] if i - 1 in kept else BREAK for i in kept]


def test_training_learns_the_ordinary_words_and_keeps_every_mention():
    filler = "and so it went on for 12 days " * 3
    text = f"{filler}with MK-801 {filler}"
    start = text.index("MK")
    documents = [Document("1", text, [Mention(start, start + 6, "MK-801", "DRUG")])] * 10
    documents += [Document("2", "for 123 days - so on")] * 10 + [Document("3", "rarely")]
    skimmer, (cut,) = skim([documents], LEXICON, Skim(reach=2, whole_share=0), seed=0)
    assert skimmer.ordinary == {*["and", "so", "it", "went", "on", "for", "00", "days", "with", "-", "000"]}
    for document in cut[:10]:
        (mention,) = document.mentions
        assert document.text[mention.start : mention.end] == "MK-801"
        assert "days with MK-801 and so" in document.text and len(document.text) < 50
    assert [document.text for document in cut[10:]] == [""] * 10 + ["rarely"]


def test_a_skimmer_holds_only_for_the_weights_that_it_was_saved_with(tmp_path):
    folder = shutil.copytree(DEFAULT_MODEL, tmp_path / "model")
    ModelFolder(folder).save_skimmer(Skimmer(frozenset({"We", "added", "urea", "."}), 1))
    tagged = Tagger(folder).tag(["We added urea.", "We added ethanol."])
    assert [[mention.text for mention in document.mentions] for document in tagged] == [[], ["ethanol"]]

    weights = load_file(folder / "model.safetensors")
    weights["crf.transitions"][0, 0] += 1
    save_file(weights, folder / "model.safetensors")
    assert ModelFolder(folder).skimmer() is None
