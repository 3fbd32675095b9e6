"""Score transformers' token-classification tutorial at several settings: tutorial.py TRAINING VALIDATION

Both are annotated corpora, which are cut into sentences of words. All else is as in the tutorial: two epochs, batches
of 16, labels on each word's first token, and seqeval's F1.
"""

import argparse
import re
import tempfile
from itertools import islice

import torch
from datasets import Dataset, disable_progress_bars
from seqeval.metrics import classification_report
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    DataCollatorForTokenClassification,
    PrinterCallback,
    Trainer,
    TrainingArguments,
    set_seed,
)

import hanpane.auto
from hanpane.formats import read_documents
from hanpane.formats.sentences import sentence_spans
from hanpane.runtimes.torch_loading import quiet_transformers

WORD = re.compile(r"\w+|\S")


def cross_entropy(outputs, labels, num_items_in_batch=None):
    return torch.nn.functional.cross_entropy(outputs.logits.flatten(0, 1), labels.flatten())


SETTINGS = {
    "2e-5": {"learning_rate": 2e-5},
    "1e-3": {"learning_rate": 1e-3},
    "3e-3": {"learning_rate": 3e-3},
    "1e-2": {"learning_rate": 1e-2},
    "smoothed": {"learning_rate": 3e-3, "label_smoothing_factor": 0.1},
    "cross-entropy": {"learning_rate": 3e-3, "loss": cross_entropy},
}


def sentences(path):
    for document in read_documents(path, annotated=True):
        for start, end in sentence_spans(document):
            words = list(WORD.finditer(document.text, start, end))
            tags = ["O"] * len(words)
            for mention in document.mentions:
                inside = [n for n, word in enumerate(words) if mention.start <= word.start() < mention.end]
                if all(tags[n] == "O" for n in inside):
                    for n in inside:
                        tags[n] = f"{'B' if n == inside[0] else 'I'}-{mention.type}"
            yield [word[0] for word in words], tags


def encode(rows, tokenizer, labels):
    def label_first_tokens(tokens, tags):
        inputs = tokenizer(tokens, is_split_into_words=True)
        words = inputs.word_ids()
        ids = [-100 if n and word == words[n - 1] else labels.index(tags[word]) for n, word in enumerate(words)]
        return {**inputs, "labels": ids}

    return Dataset.from_list([label_first_tokens(*row) for row in rows])


def scores(model, tokenizer, labels, training, validation, loss=None, **options):
    set_seed(0)
    model = AutoModelForTokenClassification.from_pretrained(model, id2label=dict(enumerate(labels)))
    with tempfile.TemporaryDirectory() as scratch:
        sizes = {"num_train_epochs": 2, "per_device_train_batch_size": 16, "per_device_eval_batch_size": 16}
        quiet = {"save_strategy": "no", "disable_tqdm": True}
        arguments = TrainingArguments(scratch, weight_decay=0.01, **sizes, **quiet, **options)
        collator = DataCollatorForTokenClassification(tokenizer)
        trainer = Trainer(model, arguments, collator, training, processing_class=tokenizer, compute_loss_func=loss)
        trainer.remove_callback(PrinterCallback)
        trainer.train()
        logits, gold, _ = trainer.predict(validation)
    named = [
        [[labels[n] for n in row[own != -100]] for row, own in zip(ids, gold, strict=True)]
        for ids in (gold, logits.argmax(2))
    ]
    return classification_report(*named, output_dict=True, zero_division=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs=2)
    parser.add_argument("--model", default=hanpane.DEFAULT_MODEL)
    parser.add_argument("--sentences", type=int, default=2000, help="of each corpus")
    parser.add_argument("--only", nargs="+", choices=SETTINGS, default=SETTINGS)
    args = parser.parse_args()
    disable_progress_bars()
    splits = [list(islice(sentences(path), args.sentences)) for path in args.corpora]
    types = sorted({tag[2:] for rows in splits for _, tags in rows for tag in tags if tag != "O"})
    labels = ["O", *(f"{role}-{name}" for name in types for role in "BI")]
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    data = [encode(rows, tokenizer, labels) for rows in splits]
    print(f"| setting | {' | '.join(types)} | all |\n|---|{'--:|' * (len(types) + 1)}")
    for name in args.only:
        with quiet_transformers():
            report = scores(args.model, tokenizer, labels, *data, **SETTINGS[name])
        figures = (f"{100 * report[row]['f1-score']:.1f}" for row in (*types, "micro avg"))
        print(f"| {name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
