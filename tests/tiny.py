"""Tiny random models."""

import string

import torch
from transformers import AutoModelForTokenClassification

import hanpane.auto  # noqa: F401
from hanpane.models.configuration import HanPaNEConfig, Mention2VecConfig
from hanpane.models.lexicon import Lexicon
from hanpane.models.name_lists import NameLists
from hanpane.models.tokenization import HanPaNETokenizer

SIZES = {"word_embedding_size": 6, "char_embedding_size": 4, "char_hidden_size": 5, "hidden_size": 7}
PLAIN = {"lm_hidden_size": 0, "decoder_hidden_size": 0}
KINDS = {
    "hanpane": (HanPaNEConfig, PLAIN),
    "student": (
        HanPaNEConfig,
        {**PLAIN, "word_projection_size": 8, "spacing_size": 2, "num_hidden_layers": 2, "mention_hidden_size": 3},
    ),
    "mention2vec": (Mention2VecConfig, {"emission_hidden_size": 8, "mention_hidden_size": 3}),
    "typed baseline": (Mention2VecConfig, {"emission_hidden_size": 8, "mention_hidden_size": 0}),
}


def tiny_model(kind, **fields):
    torch.manual_seed(0)
    names = NameLists.build([(0, "urea"), (1, "acetic acid")]) if kind == "student" else None
    lexicon = Lexicon(["we", "added", "urea", "acid", "."], string.printable, names)
    config_class, own = KINDS[kind]
    config = config_class(**{**SIZES, **own, **lexicon.sizes, "mention_types": ["A", "B", "C"], **fields})
    model = AutoModelForTokenClassification.from_config(config).eval()
    torch.nn.init.normal_(model.crf.transitions, std=0.1)
    return model, HanPaNETokenizer(lexicon=lexicon)


def save_tiny_model(kind, folder, **fields):
    for part in tiny_model(kind, **fields):
        part.save_pretrained(folder)
    return folder
