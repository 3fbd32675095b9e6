"""Importing this module registers the model types "hanpane" and "mention2vec" with transformers' Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification, AutoTokenizer

from hanpane.models.configuration import HanPaNEConfig, Mention2VecConfig
from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification, HanPaNEModel
from hanpane.models.modeling_mention2vec import Mention2VecForTokenClassification, Mention2VecModel
from hanpane.models.tokenization import HanPaNETokenizer

for _config, _model, _tagger in (
    (HanPaNEConfig, HanPaNEModel, HanPaNEForTokenClassification),
    (Mention2VecConfig, Mention2VecModel, Mention2VecForTokenClassification),
):
    AutoConfig.register(_config.model_type, _config, exist_ok=True)
    AutoModel.register(_config, _model, exist_ok=True)
    AutoModelForTokenClassification.register(_config, _tagger, exist_ok=True)
    AutoTokenizer.register(_config, HanPaNETokenizer, exist_ok=True)
