"""Pretraining on plain text: character language models and word vectors."""

import gzip
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import batched
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from transformers import get_linear_schedule_with_warmup

from hanpane.errors import HanpaneError
from hanpane.formats import atomic_write
from hanpane.models.character_lm import GAP_CHARACTERS
from hanpane.models.words import split_words, word_key
from hanpane.training.language_models import SPECIAL_SYMBOLS, CharacterLM, with_plain_spaces

_ALPHABET_SIZE = 256
_STEPS_A_REPORT = 200
_WORDS_A_LINE = 5000  # gensim cuts lines of over 10,000


@dataclass
class LMSettings:
    hidden_size: int = 2048
    embedding_size: int = 64
    epochs: float = 2.0
    batch_size: int = 128
    sequence_length: int = 200
    learning_rate: float = 0.002
    seed: int = 0


def alphabet_of(texts: Iterable[str]) -> list[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(with_plain_spaces(text))
    # Characters seen once stay unknown, so that the unknown symbol is trained too.
    common = (character for character, count in counts.most_common() if count > 1)
    return list(dict.fromkeys([*SPECIAL_SYMBOLS, *GAP_CHARACTERS, *common]))[:_ALPHABET_SIZE]


def train_language_model(
    texts: Sequence[str],
    settings: LMSettings,
    *,
    backward: bool,
    device: str = "cpu",
    report: Callable[[str], None] = lambda _: None,
) -> CharacterLM:
    """Truncated back-propagation over the texts, shuffled and laid end to end with a newline between."""
    torch.manual_seed(settings.seed)
    model = CharacterLM(alphabet_of(texts), settings.embedding_size, settings.hidden_size, backward=backward).to(device)
    stream = torch.cat([model.encode(f"{texts[number]}\n") for number in torch.randperm(len(texts)).tolist()])
    lanes = min(settings.batch_size, max(len(stream) // settings.sequence_length, 1))
    rows = stream[: len(stream) // lanes * lanes].view(lanes, -1)
    starts = range(0, rows.shape[1] - 1, settings.sequence_length)
    steps = math.ceil(settings.epochs * len(starts))

    optimizer = torch.optim.AdamW(model.parameters(), settings.learning_rate, betas=(0.9, 0.98))
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 30, steps)
    kind = torch.device(device).type
    scaler = torch.amp.GradScaler(kind, enabled=kind == "cuda")
    memory = None
    for step in range(steps):
        start = starts[step % len(starts)]
        with torch.autocast("cuda", torch.float16, enabled=kind == "cuda"):
            loss, memory = model(rows[:, start : start + settings.sequence_length + 1], memory if start else None)
        optimizer.zero_grad()
        scaler.scale(loss).backward()
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 0.25)
        scaler.step(optimizer)
        scaler.update()
        schedule.step()
        if step % _STEPS_A_REPORT == 0:
            report(f"{model.direction}, step {step + 1:,} of {steps:,}: {loss.item() / math.log(2):.3f} bits")
    return model.eval()


def train_word_vectors(
    texts: Iterable[str],
    path: str | PathLike[str],
    *,
    size: int = 100,
    epochs: int = 5,
    min_count: int = 5,
    threads: int = 1,
    seed: int = 0,
) -> int:
    """Write skip-gram vectors of the models' word keys, in word2vec's text format. Give the number of words."""
    from gensim.models import Word2Vec

    with atomic_write(path) as file, TemporaryDirectory() as folder:
        corpus = Path(folder, "words.txt")
        with corpus.open("w", encoding="utf-8", errors="replace") as lines:
            for text in texts:
                for forms in batched(split_words(text).forms, _WORDS_A_LINE):
                    print(word_key(" ".join(forms)), file=lines)
        model = Word2Vec(vector_size=size, sg=1, min_count=min_count, workers=threads, seed=seed)
        model.build_vocab(corpus_file=str(corpus))
        if not len(model.wv):
            raise HanpaneError(f"no word occurs {min_count} times in this text; give more, or lower --min-count")
        model.train(corpus_file=str(corpus), total_words=model.corpus_total_words, epochs=epochs)
        rows = (
            f"{word} {' '.join(f'{value:.5g}' for value in vector)}\n"
            for word, vector in zip(model.wv.index_to_key, model.wv.vectors.tolist(), strict=True)
        )
        content = "".join([f"{len(model.wv)} {size}\n", *rows]).encode()
        file.write(gzip.compress(content, mtime=0) if Path(path).suffix == ".gz" else content)
    return len(model.wv)
