import pytest
import torch
from transformers import AutoModel, AutoModelForTokenClassification, AutoTokenizer, DataCollatorForTokenClassification

from hanpane.models.configuration import HanPaNEConfig, Mention2VecConfig
from hanpane.models.lexicon import UNKNOWN
from hanpane.tagging.finder import Finder, Passage

from ..tiny import KINDS, save_tiny_model, tiny_model

TEXTS = ["We added 2,4-dinitrophenol to acetic acid.", "Urea", "", "NaCl and [PAD] urea."]
every_kind = pytest.mark.parametrize("kind", KINDS)


def test_default_configs_have_the_papers_sizes():
    first, second = HanPaNEConfig(), Mention2VecConfig()
    assert (first.word_embedding_size, first.char_embedding_size, first.char_hidden_size) == (100, 25, 50)
    assert (first.lm_hidden_size, first.hidden_size, first.decoder_hidden_size) == (2048, 200, 400)
    assert (second.char_hidden_size, second.hidden_size, second.mention_hidden_size) == (25, 100, 200)


@every_kind
@torch.no_grad()
def test_padding_changes_nothing(kind):
    model, tokenizer = tiny_model(kind)
    together = model(**tokenizer(TEXTS, padding=True, return_tensors="pt")).logits
    for row, text in enumerate(TEXTS):
        alone = model(**tokenizer(text, return_tensors="pt")).logits[0]
        torch.testing.assert_close(together[row, : len(alone)], alone, atol=1e-4, rtol=1e-4)


@every_kind
@torch.no_grad()
def test_the_argmax_of_the_logits_spells_the_decoded_mentions(kind):
    model, tokenizer = tiny_model(kind)
    inputs = tokenizer(TEXTS[0], return_tensors="pt", return_offsets_mapping=True)
    offsets = inputs.pop("offset_mapping")[0].tolist()
    spans = []
    for (start, end), label in zip(offsets, model(**inputs).logits[0].argmax(-1).tolist(), strict=True):
        role, _, name = model.config.id2label[label].partition("-")
        if role == "B":
            spans.append([start, end, name])
        elif role == "I":
            assert spans[-1][2] == name
            spans[-1][1] = end
    (mentions,) = Finder.from_torch(model, tokenizer.lexicon).find([Passage(TEXTS[0])])
    assert spans and spans == [[mention.start, mention.end, mention.type] for mention in mentions]


@every_kind
def test_a_model_learns_its_labels(kind):
    model, tokenizer = tiny_model(kind, dropout=0)
    inputs = tokenizer(["We added acetic acid urea .", "urea"], padding=True, return_tensors="pt")
    labels = torch.tensor([[0, 0, 3, 4, 5, 0], [5, *[-100] * 5]])
    optimiser = torch.optim.Adam(model.train().parameters(), 0.05)
    for _ in range(60):
        model(**inputs, labels=labels).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    assert model.eval()(**inputs).logits.argmax(-1)[labels >= 0].equal(labels[labels >= 0])


@every_kind
def test_an_untyped_mention_teaches_no_type(kind):
    model, tokenizer = tiny_model(kind)
    inputs = tokenizer("added acetic acid", return_tensors="pt")

    def loss(first_label, untyped):
        labels = torch.tensor([[0, first_label, first_label + 1]])
        return model(**inputs, labels=labels, untyped=(labels > 0) & untyped).loss

    assert loss(1, True) == loss(3, True) < loss(3, False) != loss(1, False)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_keeps_the_loss_finite_on_2000_words(dtype, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its kernels need particular CPUs
    model, tokenizer = tiny_model("mention2vec")
    inputs = tokenizer("We added acetic acid. " * 400, return_tensors="pt")
    loss = model.to(dtype).train()(**inputs, labels=torch.tensor([[0, 0, 1, 2, 0] * 400])).loss
    loss.backward()
    assert loss.isfinite() and all(parameter.grad.isfinite().all() for parameter in model.parameters())


@every_kind
def test_saving_loading_and_saving_again_loses_nothing(kind, tmp_path):
    first, second = save_tiny_model(kind, tmp_path / "first"), tmp_path / "second"
    model, tokenizer = AutoModelForTokenClassification.from_pretrained(first), AutoTokenizer.from_pretrained(first)
    model.save_pretrained(second)
    tokenizer.save_pretrained(second)
    assert {path.name for path in first.iterdir()} == {path.name for path in second.iterdir()} >= {"crf.py"}
    for path in first.iterdir():
        assert path.name == "tokenizer_config.json" or path.read_bytes() == (second / path.name).read_bytes()

    inputs = tokenizer(TEXTS, padding=True, return_tensors="pt")
    assert model(**inputs).logits.equal(tiny_model(kind)[0](**inputs).logits)
    assert AutoModel.from_pretrained(first)(**inputs).last_hidden_state.equal(model.model(**inputs)[0])


def test_special_token_text_is_text():
    _, tokenizer = tiny_model("student")
    assert tokenizer.tokenize("[PAD] urea") == ["[", "PAD", "]", "urea"]
    assert tokenizer("[PAD] urea")["input_ids"] == [UNKNOWN] * 3 + [tokenizer.convert_tokens_to_ids("urea")]


@pytest.mark.parametrize(("keeps", "word_ids"), [(False, [0, 1, 1, 1, 2]), (True, [0, 1, 2])])
def test_given_words_are_split_as_they_were_in_training(keeps, word_ids):
    model, tokenizer = tiny_model("student")
    tokenizer.lexicon.keeps_given_words = keeps
    words = [["added", "2-propanol", "."], ["urea"]]
    inputs = tokenizer(words, is_split_into_words=True, padding=True, return_tensors="pt")
    assert inputs.word_ids(0) == word_ids
    assert inputs.word_ids(1) == [0] + [None] * (len(word_ids) - 1)
    assert model(**inputs).logits.shape == (2, len(word_ids), 7)


def test_transformers_own_collator_pads_every_field():
    model, tokenizer = tiny_model("student")
    rows = [dict(tokenizer(text)) for text in TEXTS]
    batch = DataCollatorForTokenClassification(tokenizer)(
        [{**row, "labels": [0] * len(row["input_ids"])} for row in rows]
    )
    assert all(batch[name].equal(rows) for name, rows in tokenizer(TEXTS, padding=True, return_tensors="pt").items())
    assert model(**batch).loss > 0


def test_truncation_happens_only_to_a_length_that_is_asked_for():
    _, tokenizer = tiny_model("student")
    assert len(tokenizer("urea " * 5000, truncation=True)["input_ids"]) == 5000
    inputs = tokenizer(["a b c d", "a"], truncation=True, max_length=3, padding="max_length")
    assert inputs["attention_mask"] == [[1, 1, 1], [1, 0, 0]]


def test_left_padding_is_refused():
    model, tokenizer = tiny_model("hanpane")
    with pytest.raises(ValueError, match="after the words"):
        model(**{**tokenizer("a b", return_tensors="pt"), "attention_mask": torch.tensor([[0, 1]])})


@pytest.mark.parametrize(
    "asked", [{"mention_types": ["X"]}, {"id2label": {0: "O", 1: "B-X", 2: "I-X"}, "num_labels": 3}]
)
@pytest.mark.parametrize("kind", ["student", "typed baseline"])
def test_loading_with_other_labels_gives_a_new_head(kind, asked, tmp_path):
    folder = save_tiny_model(kind, tmp_path)
    model = AutoModelForTokenClassification.from_pretrained(folder, ignore_mismatched_sizes=True, **asked)
    logits = model(**AutoTokenizer.from_pretrained(folder)("a b", return_tensors="pt")).logits
    assert (
        model.config.label2id == {"O": 0, "B-X": 1, "I-X": 2} and logits.shape == (1, 2, 3) and logits.isfinite().all()
    )
    with pytest.raises(ValueError, match="mention_types"):
        AutoModelForTokenClassification.from_pretrained(folder, num_labels=4)
