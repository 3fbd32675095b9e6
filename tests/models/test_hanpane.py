"""Contextual string embeddings and the paraphrase decoder."""

import itertools

import pytest
import torch
from transformers import AutoModel, AutoModelForTokenClassification

from hanpane.models.character_lm import StateCache
from hanpane.models.configuration import HanPaNEConfig
from hanpane.models.decoder import ParaphraseDecoder
from hanpane.models.decoder_words import END, DecoderWords, spaced_forms
from hanpane.models.lexicon import UNKNOWN
from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification
from hanpane.runtimes.torch_runtime import TorchRuntime
from hanpane.training.collator import TaggingCollator
from hanpane.training.paraphrase_task import TwoTaskCollator

from ..tiny import tiny_model

TEXTS = ["We added 2,4-dinitrophenol.\nIt (DNP) dissolved", "urea", "", "Acetic acid, then urea."]
PAIRS = [("We added urea.", "We added Carbamide."), ("acetic acid", "2-oxoethanol")]


def full_model(decoder_size=14):
    model, tokenizer = tiny_model("hanpane", lm_hidden_size=6, lm_embedding_size=3, dropout=0.0)
    words = dict.fromkeys(form for _, target in PAIRS for form in spaced_forms(tokenizer.lexicon.split(target)))
    model.add_decoder(list(words), decoder_size)
    return model, tokenizer


def paraphrase_batch(model, tokenizer):
    return TwoTaskCollator(TaggingCollator(tokenizer.lexicon, [], 9), model.config.decoder_words).encode(PAIRS)


def string_states(model, tokenizer, texts):
    inputs = tokenizer(texts, padding=True, return_tensors="pt")
    return model.model.strings(inputs["char_ids"], inputs["spacing_ids"], inputs["attention_mask"].sum(1))


def test_the_default_config_builds_the_papers_model():
    with torch.device("meta"):
        model = HanPaNEForTokenClassification(HanPaNEConfig())
    bilstm = model.model.encoder.layers[0].forwards
    assert (bilstm.input_size, bilstm.hidden_size) == (100 + 2 * 50 + 2 * 2048, 200)
    assert (model.decoder.lstm.input_size, model.decoder.lstm.hidden_size) == (100 + 400, 400)
    assert not list(model.decoder.bridge.parameters())


def test_string_states_are_those_of_reading_the_text_itself():
    model, tokenizer = full_model()
    strings, lexicon = model.model.strings, tokenizer.lexicon
    ids = {character: number for number, character in enumerate([*lexicon.characters, " ", "\n"], 2)}
    for text, states in zip(TEXTS, string_states(model, tokenizer, TEXTS), strict=True):
        symbols = torch.tensor([ids[character] for character in f"\n{text}\n"])
        forwards = strings.forwards.lstm(strings.forwards.embedding(symbols))[0]
        backwards = strings.backwards.lstm(strings.backwards.embedding(symbols.flip(0)))[0].flip(0)
        words = lexicon.split(text)
        expected = torch.cat([forwards[words.ends], backwards[words.starts + 1]], dim=1)
        torch.testing.assert_close(states[: len(expected)], expected)


@pytest.mark.parametrize(("room", "rows_read"), [(10**6, 4), (0, 6)])
def test_cached_rows_are_read_once_while_there_is_room(room, rows_read):
    model, tokenizer = full_model()
    expected = string_states(model, tokenizer, TEXTS[3:])[0]
    model.train().model.strings.cache = StateCache(room)
    rows = []
    model.model.strings.forwards.lstm.register_forward_hook(lambda _, inputs, __: rows.extend(inputs[0]))
    string_states(model, tokenizer, TEXTS)
    again = string_states(model, tokenizer, [TEXTS[3], TEXTS[1]])[0]
    assert len(rows) == rows_read
    torch.testing.assert_close(again.float(), expected, atol=1e-3, rtol=0)


def test_the_runtime_reads_as_the_model_does():
    model, tokenizer = full_model()
    encoded = tokenizer.lexicon.encode([tokenizer.lexicon.split(text) for text in TEXTS])
    inputs = tokenizer(TEXTS, padding=True, return_tensors="pt")
    expected = model.model(**inputs).last_hidden_state[inputs["attention_mask"].bool()]
    torch.testing.assert_close(TorchRuntime(model, tokenizer.lexicon).read(encoded)[1], expected, atol=2e-3, rtol=0)


def test_the_paraphrase_loss_moves_exactly_the_shared_parameters_and_the_decoder():
    model, tokenizer = full_model()
    before = {name: parameter.clone() for name, parameter in model.named_parameters()}
    model.train().paraphrase_loss(**paraphrase_batch(model, tokenizer)).backward()
    torch.optim.SGD(model.parameters(), lr=1.0).step()
    moved = {name for name, parameter in model.named_parameters() if not parameter.equal(before[name])}
    parts = ("model.encoder.char_embeddings.", "model.encoder.char_lstm.", "model.encoder.layers.", "decoder.")
    assert moved == {name for name in before if name.startswith(parts)}


@pytest.mark.parametrize("dtype", [None, torch.bfloat16, torch.float16])
def test_a_joint_step_gives_every_trainable_parameter_a_gradient(dtype):
    model, tokenizer = full_model(decoder_size=5)
    model.train().model.strings.cache = StateCache(10**6)
    inputs = dict(tokenizer(TEXTS, padding=True, return_tensors="pt"))
    inputs["labels"] = torch.zeros_like(inputs["input_ids"])
    pairs = paraphrase_batch(model, tokenizer)
    expected = model(**inputs).loss + 0.01 * model.paraphrase_loss(**pairs)
    # oneDNN's half-precision LSTM needs instructions that many CPUs lack.
    with torch.autocast("cpu", dtype, enabled=dtype is not None), torch.backends.mkldnn.flags(enabled=False):
        loss = model(**inputs, paraphrases=pairs).loss
    loss.backward()
    assert loss.item() == pytest.approx(expected.item(), rel=0.02 if dtype else 1e-6)
    for name, parameter in model.named_parameters():
        assert parameter.requires_grad != name.startswith("model.strings.")
        assert not parameter.requires_grad or parameter.grad.isfinite().all()


def test_the_decoder_follows_the_papers_equations():
    torch.manual_seed(0)
    decoder = ParaphraseDecoder(encoder_size=6, vocab_size=7, embedding_size=4, hidden_size=6)
    states, lengths, targets = torch.randn(2, 5, 6), [5, 3], [[3, 4, END], [6, END]]
    total = 0
    for row, length, words in zip(states, lengths, targets, strict=True):
        h = row[:length]
        s, cell = torch.cat([h[-1, :3], h[0, 3:]]), torch.zeros(6)
        for word in words:
            a = (decoder.attention.weight @ torch.cat([s, (h @ s).softmax(0) @ h])).tanh()
            total -= decoder.output(a).log_softmax(0)[word]
            s, cell = decoder.lstm(torch.cat([decoder.embeddings.weight[word], a]), (s, cell))
    mask = torch.arange(5) < torch.tensor(lengths)[:, None]
    torch.testing.assert_close(decoder.loss(states, mask, torch.tensor([[3, 4, END], [6, END, 0]])), total / 5)


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_finds_the_likeliest_sentence(seed):
    torch.manual_seed(seed)
    decoder = ParaphraseDecoder(encoder_size=6, vocab_size=5, embedding_size=4, hidden_size=6)
    for parameter in decoder.parameters():
        torch.nn.init.normal_(parameter, std=1.5)
    states, mask = torch.randn(2, 4, 6), torch.ones(2, 4, dtype=torch.bool)
    words = [UNKNOWN, 3, 4]
    sentences = [[*start, END] for size in range(3) for start in itertools.product(words, repeat=size)]
    sentences += map(list, itertools.product(words, repeat=3))
    for row, found in zip(states, decoder.search(states, mask, beams=40, max_words=3).tolist(), strict=True):
        costs = [len(sentence) * decoder.loss(row[None], mask[:1], torch.tensor([sentence])) for sentence in sentences]
        assert [word for word in found if word] == sentences[costs.index(min(costs))]


def test_a_trained_decoder_writes_its_targets_after_saving_and_can_be_dropped(tmp_path):
    model, tokenizer = full_model()
    batch, optimizer = paraphrase_batch(model, tokenizer), torch.optim.Adam(model.parameters(), 0.05)
    for _ in range(60):
        optimizer.zero_grad()
        model.paraphrase_loss(**batch).backward()
        optimizer.step()
    model.save_pretrained(tmp_path / "whole")
    loaded = AutoModelForTokenClassification.from_pretrained(tmp_path / "whole")
    assert not any(parameter.requires_grad for parameter in loaded.model.strings.parameters())
    sources, targets = zip(*PAIRS, strict=True)
    for beams in (1, 3):
        assert loaded.paraphrase([" ", *sources], tokenizer, beams=beams) == ["", *targets]

    loaded.drop_decoder()
    loaded.save_pretrained(tmp_path / "tagger")
    tagger = AutoModelForTokenClassification.from_pretrained(tmp_path / "tagger")
    inputs = tokenizer(TEXTS, padding=True, return_tensors="pt")
    torch.testing.assert_close(tagger(**inputs).logits, model(**inputs).logits)
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path / "whole")(**inputs)[0], model.model(**inputs)[0])
    with pytest.raises(ValueError, match="no paraphrase decoder"):
        tagger.paraphrase(sources, tokenizer)


def test_a_word_outside_the_decoders_vocabulary_is_shown():
    _, tokenizer = full_model()
    words = DecoderWords([" We", "."])
    assert words.decode(words.encode(tokenizer.lexicon.split("We left."))) == "We [UNK]."
