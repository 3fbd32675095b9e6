"""The models as transformers' own tools expect them."""

import pytest
import torch
from datasets import Dataset
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import Whitespace
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    DataCollatorForTokenClassification,
    PreTrainedTokenizerFast,
    Trainer,
    TrainingArguments,
)

from hanpane import Tagger
from hanpane.models.crf import CRF
from hanpane.models.tags import TagScheme

from ..tiny import KINDS, save_tiny_model, tiny_model

LABELS = ["B-drug", "B-acid", "I-drug", "I-acid", "O"]
ROWS = [
    {"tokens": ["We", "added", "2-urea", "."], "ner_tags": [4, 4, 0, 4]},
    {"tokens": ["acetic", "acid", "added"], "ner_tags": [1, 3, 4]},
]


def own_loss(outputs, labels, num_items_in_batch=None):
    return torch.nn.functional.cross_entropy(outputs.logits.flatten(0, 1), labels.flatten())


@pytest.mark.parametrize(("smoothing", "loss"), [(0.0, None), (0.1, None), (0.0, own_loss)])
def test_the_token_classification_tutorial(smoothing, loss, tmp_path):
    folder = save_tiny_model("student", tmp_path / "start", dropout=0)
    tokenizer = AutoTokenizer.from_pretrained(folder)

    def label_first_tokens(row):
        inputs = tokenizer(row["tokens"], truncation=True, is_split_into_words=True)
        words = inputs.word_ids()
        labels = [-100 if n and word == words[n - 1] else row["ner_tags"][word] for n, word in enumerate(words)]
        return {**inputs, "labels": labels}

    def compute_metrics(pair):
        predictions, labels = pair
        return {"accuracy": (predictions.argmax(2) == labels)[labels != -100].mean()}

    id2label = dict(enumerate(LABELS))
    model = AutoModelForTokenClassification.from_pretrained(
        folder, num_labels=5, id2label=id2label, label2id={label: number for number, label in id2label.items()}
    )
    data = Dataset.from_list(ROWS).map(label_first_tokens)
    options = {
        "learning_rate": 0.02,
        "lr_scheduler_type": "constant",
        "max_steps": 60,
        "label_smoothing_factor": smoothing,
        "use_cpu": True,
    }
    trainer = Trainer(
        model,
        TrainingArguments(tmp_path / "out", save_strategy="no", disable_tqdm=True, **options),
        DataCollatorForTokenClassification(tokenizer),
        data,
        data,
        tokenizer,
        compute_metrics=compute_metrics,
        compute_loss_func=loss,
    )
    assert trainer.train().training_loss < 10
    assert trainer.evaluate()["eval_accuracy"] == 1
    trainer.save_model()
    assert AutoModelForTokenClassification.from_pretrained(tmp_path / "out").config.id2label == id2label
    if not (smoothing or loss):
        tagged = Tagger(tmp_path / "out").tag(" ".join(row["tokens"]) for row in ROWS)
        assert [(m.text, m.type) for d in tagged for m in d.mentions] == [("2-urea", "drug"), ("acetic acid", "acid")]


@pytest.mark.parametrize("kind", KINDS)
def test_the_stored_labels_in_another_order_keep_their_meaning(kind, tmp_path):
    model, tokenizer = tiny_model(kind)
    model.save_pretrained(tmp_path)
    backwards = {6 - number: label for number, label in model.config.id2label.items()}
    other = AutoModelForTokenClassification.from_pretrained(tmp_path, id2label=backwards)
    inputs, labels = tokenizer("We added acetic acid", return_tensors="pt"), torch.tensor([[0, 1, 5, 6]])
    first, second = model(**inputs, labels=labels), other(**inputs, labels=6 - labels)
    torch.testing.assert_close((first.loss, first.logits), (second.loss, second.logits.flip(-1)))


def test_labels_or_sizes_that_cannot_work_are_refused(tmp_path):
    folder = save_tiny_model("student", tmp_path)
    for labels, fault in [(["O", "B-x"], "'I-x' is missing"), (["O", "B-x", "I-x", "S-x"], "'S-x' does not fit")]:
        with pytest.raises(ValueError, match=fault):
            AutoModelForTokenClassification.from_pretrained(folder, id2label=dict(enumerate(labels)))
    with pytest.raises(RuntimeError, match="not of the size"):
        AutoModelForTokenClassification.from_pretrained(folder, word_embedding_size=3)


@pytest.mark.parametrize("kind", KINDS)
def test_a_loss_on_the_logits_reaches_the_emitter_and_the_crf(kind):
    model, tokenizer = tiny_model(kind)
    inputs, labels = (
        tokenizer(["We added urea", "a"], padding=True, return_tensors="pt"),
        torch.tensor([[0, 0, 1], [3, -100, -100]]),
    )
    own_loss(model.train()(**inputs, labels=labels), labels).backward()
    for parameter in (model.crf.transitions, model.emitter[0].weight, model.get_input_embeddings().weight):
        assert parameter.grad.isfinite().all() and parameter.grad.any()


def test_the_gradient_of_max_marginals_is_that_of_every_path_written_out():
    torch.manual_seed(0)
    crf = CRF(5, allowed=TagScheme("BIOES", 1).allowed)
    torch.nn.init.normal_(crf.transitions)
    emissions, weights = torch.randn(1, 3, 5, requires_grad=True), torch.randn(3, 5)
    paths = torch.cartesian_prod(*[torch.arange(5)] * 3)
    edged = torch.nn.functional.pad(paths, (1, 1), value=5)
    scores = emissions[0, range(3), paths].sum(1) + crf.constrained_transitions()[edged[:, :-1], edged[:, 1:]].sum(1)
    best = torch.stack([scores[paths[:, word] == tag].max() for word in range(3) for tag in range(5)]) - scores.max()

    def gradients(values):
        return torch.autograd.grad((values.clamp(min=-99) * weights).sum(), [emissions, crf.transitions])

    torch.testing.assert_close(gradients(crf.max_marginals(emissions)[0]), gradients(best.view(3, 5).float()))


def test_positional_arguments_and_hidden_states():
    model, tokenizer = tiny_model("student")
    inputs = tokenizer(["We added urea", "a"], padding=True, return_tensors="pt")
    output = model(**inputs, output_hidden_states=True)
    assert model(*inputs.values(), return_dict=False)[0].equal(output.logits)
    assert len(output.hidden_states) == model.config.num_hidden_layers + 1
    assert output.hidden_states[-1].equal(model.model(*inputs.values()).last_hidden_state)
    assert model(**inputs).hidden_states is None
    with pytest.raises(ValueError, match="all that its tokenizer returns"):
        model(inputs["input_ids"], inputs["attention_mask"])


def test_encodings_answer_as_a_fast_tokenizers_do():
    texts = [["we", "2-urea", "acid."], ["urea"]]
    words = ["[PAD]", "we", "2", "-", "urea", "acid", "."]
    backend = Tokenizer(WordLevel({word: number for number, word in enumerate(words)}))
    backend.pre_tokenizer = Whitespace()
    tokenizers = tiny_model("student")[1], PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="[PAD]")
    for given, split in ((texts, True), (list(map(" ".join, texts)), False)):
        ours, theirs = (tokenizer(given, is_split_into_words=split, padding=True) for tokenizer in tokenizers)
        for row in range(2):
            for method in ("tokens", "word_ids", "sequence_ids"):
                assert getattr(ours, method)(row) == getattr(theirs, method)(row)
            for method in ("char_to_token", "char_to_word", "word_to_tokens", "token_to_word", "token_to_chars"):
                for place in range(16):
                    assert getattr(ours, method)(row, place) == getattr(theirs, method)(row, place), method
        assert ours.word_to_chars(0, 1) == theirs.word_to_chars(0, 1)


@pytest.mark.parametrize("tensors", [None, "np", "pt"])
def test_pad_gives_what_padding_does(tensors):
    _, tokenizer = tiny_model("student")
    options = {"padding": "max_length", "max_length": 5, "return_tensors": tensors}
    for texts in (["We added urea", ""], "urea"):
        padded, whole = tokenizer.pad(tokenizer(texts), **options), tokenizer(texts, **options)
        assert padded.keys() == whole.keys()
        for name, rows in whole.items():
            assert type(padded[name]) is type(rows)
            assert torch.as_tensor(padded[name]).flatten().equal(torch.as_tensor(rows).flatten())


def test_adding_tokens_is_refused():
    _, tokenizer = tiny_model("student")
    assert tokenizer.add_tokens(["urea"]) == 0
    with pytest.raises(ValueError, match="Cannot add 'foozol'"):
        tokenizer.add_tokens(["foozol"])
