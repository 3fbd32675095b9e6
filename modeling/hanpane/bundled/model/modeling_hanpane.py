"""Stands for the module of this name in hanpane.models. A wheel and `hanpane publish` carry that one."""

from hanpane.models.modeling_hanpane import HanPaNEModel, HanPaNEForTokenClassification
