"""Mention2Vec (Stratos 2017)."""

from .configuration import Mention2VecConfig
from .word_tagger import WordTaggerForTokenClassification, WordTaggerModel


class Mention2VecModel(WordTaggerModel):
    """One state for each word."""

    config: Mention2VecConfig


class Mention2VecForTokenClassification(WordTaggerForTokenClassification):
    """Finds untyped boundaries, then types each span."""

    config: Mention2VecConfig
    base_class = Mention2VecModel
