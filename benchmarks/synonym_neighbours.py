"""HanPaNE's claim, measured directly: is a name's nearest mention state that of its synonym?

Each compound gives two names. It was held out of the dictionaries, and none of its names is in the training text.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

import numpy as np
import torch
from scipy.sparse import coo_array
from scipy.stats import binomtest
from transformers import AutoModel, AutoTokenizer

import hanpane.auto  # noqa: F401
from hanpane.corpora.replacement import Phrases
from hanpane.corpora.replacement_names import is_held_out, name_key, usable_names
from hanpane.formats import read_documents
from hanpane.indexing.sources import read_records
from hanpane.runtimes.torch_runtime import cpu_has_bf16
from hanpane.training.paraphrase_task import load_pairs
from hanpane.training.recipe import Paraphrase

BEFORE, AFTER = "The samples were treated with ", " for two hours."
# Two names are unlike if the cosine of their character trigrams is below this.
UNLIKE = 0.4


def held_out_names(args: argparse.Namespace) -> list[str]:
    """Names `2i` and `2i + 1` are synonyms: a compound's first usable name and a random other one."""
    gold = [document for path in args.train for document in read_documents(path, annotated=True)]
    sentences = [source for source, _ in load_pairs(Paraphrase(args.pairs, context_words=None))]
    in_text = Phrases(chain((document.text for document in gold), sentences)).may_hold
    taken = {name_key(mention.text) for document in gold for mention in document.mentions}
    candidates = []
    for compound in read_records(args.synonyms):
        if is_held_out(compound, args.held_out):
            candidates.append(usable_names(compound))
        else:
            taken.update(map(name_key, compound.names))
    random = Random(0)
    random.shuffle(candidates)
    chosen: list[str] = []
    for names in candidates:
        keys = set(map(name_key, names))
        if len(names) > 1 and taken.isdisjoint(keys) and not any(map(in_text, keys)):
            taken |= keys
            chosen += [names[0], random.choice(names[1:])]
    return chosen[: 2 * args.compounds]


@torch.inference_mode()
def mention_states(folder: str, names: Sequence[str]) -> Iterator[np.ndarray]:
    """The BiLSTM's forward state at each name's last word, joined with its backward state at the first."""
    model, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    size, before, after = model.config.hidden_size, len(tokenizer.tokenize(BEFORE)), len(tokenizer.tokenize(AFTER))
    for first in range(0, len(names), 256):
        sentences = [BEFORE + name + AFTER for name in names[first : first + 256]]
        inputs = tokenizer(sentences, padding=True, return_tensors="pt")
        with torch.autocast("cpu", enabled=cpu_has_bf16()):
            states = model(**inputs).last_hidden_state.float()
        lasts = inputs["attention_mask"].sum(1) - after - 1
        yield torch.cat([states[torch.arange(len(states)), lasts, :size], states[:, before, size:]], dim=1).numpy()


def state_cosines(folder: str, names: Sequence[str]) -> np.ndarray:
    states = np.concatenate(list(mention_states(folder, names)))
    states -= states.mean(0)  # or all that names have in common would outweigh what sets them apart
    return cosines(states @ states.T)


def spelling_cosines(names: Sequence[str]) -> np.ndarray:
    numbers: dict[str, int] = {}
    cells = [
        (row, numbers.setdefault(f" {name_key(name)} "[start : start + 3], len(numbers)))
        for row, name in enumerate(names)
        for start in range(len(name))
    ]
    counts = coo_array((np.ones(len(cells), np.float32), tuple(np.array(cells).T))).tocsr()
    return cosines((counts @ counts.T).toarray())


def cosines(products: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(products.diagonal())
    similarity = products / lengths / lengths[:, None]
    np.fill_diagonal(similarity, -np.inf)
    return similarity


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="model folders; the others are tested against the first")
    parser.add_argument("--train", nargs="+", required=True, help="the annotated files that they were trained on")
    parser.add_argument("--synonyms", nargs="+", required=True, help="as the pairs were built with")
    parser.add_argument("--pairs", default="data/paraphrases")
    parser.add_argument("--held-out", type=float, default=0.1, help="as the pairs were built with")
    parser.add_argument("--compounds", type=int, default=3000)
    args = parser.parse_args()

    names = held_out_names(args)
    rows = np.arange(len(names))
    partners = rows ^ 1
    spelling = spelling_cosines(names)
    unlike = spelling[rows, partners] < UNLIKE
    print(f"{len(names) // 2:,} compounds, {unlike.sum() // 2:,} of them with unlike names.\n")
    print("| states | nearest | among ten nearest | nearest, unlike names | p against the first model |")
    print("|---|--:|--:|--:|--:|")
    reference = None
    for folder in [*args.models, None]:
        similarity = state_cosines(folder, names) if folder else spelling
        ranks = (similarity >= similarity[rows, partners, None]).sum(1)
        # A compound's two names succeed or fail together, so the sign test counts compounds.
        hits = (ranks == 1).reshape(-1, 2).sum(1)
        reference = hits if reference is None else reference
        differing = int((hits != reference).sum())
        p = f"{binomtest(int((hits > reference).sum()), differing).pvalue:.2g}" if differing else ""
        shares = (f"{np.mean(found):.1%}" for found in (ranks == 1, ranks <= 10, ranks[unlike] == 1))
        print("|", " | ".join([folder or "character trigrams, no model", *shares, p]), "|")


if __name__ == "__main__":
    main()
