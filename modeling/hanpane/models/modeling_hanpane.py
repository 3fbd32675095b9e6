"""HanPaNE (Watanabe et al. 2019)."""

from .configuration import HanPaNEConfig
from .word_tagger import WordTaggerForTokenClassification, WordTaggerModel


class HanPaNEModel(WordTaggerModel):
    config: HanPaNEConfig


class HanPaNEForTokenClassification(WordTaggerForTokenClassification):
    config: HanPaNEConfig
    base_class = HanPaNEModel
