"""Stands for the module of this name in hanpane.models. A wheel and `hanpane publish` carry that one."""

import hanpane.auto
from hanpane.models.configuration import HanPaNEConfig
