import json
import math

import pytest
import torch
from safetensors.torch import save_file

from hanpane.cli.main import main
from hanpane.errors import InputError
from hanpane.models.character_lm import ContextualStrings
from hanpane.models.lexicon import Lexicon
from hanpane.models.tokenization import HanPaNETokenizer
from hanpane.training import language_models
from hanpane.training.language_models import CharacterLM
from hanpane.training.word_vectors import read_word_vectors

ALPHABET = ["<pad>", "<unk>", *"a\nb c"]


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "text.jsonl"
    path.write_text("".join(json.dumps({"id": str(n), "text": "We added 25 g of Urea."}) + "\n" for n in range(60)))
    return str(path)


def test_pretrained_language_models_read_in_their_own_direction(text, tmp_path, capsys):
    sizes = "--hidden-size 24 --batch-size 4 --sequence-length 30 --epochs 8 --learning-rate 0.03"
    command = ["pretrain", "language-models", text, "-o", str(tmp_path), *sizes.split()]
    main(command)
    forward, backward = (tmp_path / f"lm-24-{way}.safetensors" for way in ("forward", "backward"))
    capsys.readouterr()
    main(["pretrain", "bits", text, "--forward", str(forward), "--backward", str(backward)])
    assert [float(line.split()[1]) < 1 for line in capsys.readouterr().out.splitlines()] == [True, True]
    assert CharacterLM.load(backward, backward=True).bits_a_character([".aerU fo g 52 dedda eW"]) > 3
    with pytest.raises(InputError, match="is a backward model"):
        CharacterLM.load(backward, backward=False)
    with pytest.raises(SystemExit, match="here already"):
        main(command)


def test_bits_of_a_uniform_model_and_of_a_text_read_in_pieces(monkeypatch):
    model = CharacterLM(ALPHABET, 3, 4, backward=False)
    whole = model.bits_a_character(["ab cab\tx", "c"])
    monkeypatch.setattr(language_models, "_CHARACTERS_A_CALL", 3)
    assert model.bits_a_character(["ab cab\tx", "c"]) == pytest.approx(whole)
    for parameter in model.decoder.parameters():
        torch.nn.init.zeros_(parameter)
    assert model.bits_a_character(["abc"]) == pytest.approx(math.log2(len(ALPHABET)))


def test_an_imported_model_gives_the_same_states_under_another_alphabet(tmp_path):
    weights = CharacterLM(ALPHABET, 3, 4, backward=False).state_dict()
    save_file(weights, tmp_path / "lm.safetensors", {"alphabet": json.dumps(ALPHABET)})
    model = CharacterLM.load(tmp_path / "lm.safetensors", backward=False)
    lexicon = Lexicon([], "xcba")
    strings = ContextualStrings(lexicon.sizes["char_vocab_size"], 3, 4)
    model.copy_into(strings.forwards, lexicon.characters)
    inputs = HanPaNETokenizer(lexicon=lexicon)("cab xa\nbz", return_tensors="pt")
    states = strings(inputs["char_ids"], inputs["spacing_ids"], torch.tensor([3]))[0, :, :4]
    expected = model.lstm(model.embedding(model.encode("\ncab xa\nbz").long()))[0][[3, 6, 9]]
    torch.testing.assert_close(states, expected)


def test_a_wrong_file_is_named(text, tmp_path):
    with pytest.raises(InputError, match=r"text\.jsonl: this is no character language model"):
        CharacterLM.load(text, backward=False)
    with pytest.raises(InputError, match="no such file"):
        CharacterLM.load(tmp_path / "absent", backward=False)


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.txt.gz"])
def test_word_vectors_open_here_and_in_gensim(text, tmp_path, name):
    gensim = pytest.importorskip("gensim")
    path = str(tmp_path / name)
    main(["pretrain", "word-vectors", text, "-o", path, "--size", "8", "--threads", "1"])
    ours, theirs = read_word_vectors(path, 100), gensim.models.KeyedVectors.load_word2vec_format(path)
    assert set(ours) == {"we", "added", "00", "g", "of", "urea", "."}
    assert ours["urea"].tolist() == theirs["urea"].tolist()
    with pytest.raises(SystemExit, match="no word occurs 99 times"):
        main(["pretrain", "word-vectors", text, "-o", path, "--min-count", "99"])
    assert read_word_vectors(path, 100).keys() == ours.keys()
