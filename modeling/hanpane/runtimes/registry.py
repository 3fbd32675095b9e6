"""The model types "hanpane" and "mention2vec" in transformers' Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForTokenClassification, AutoTokenizer

from hanpane.models.configuration import HanPaNEConfig, Mention2VecConfig
from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification, HanPaNEModel
from hanpane.models.modeling_mention2vec import Mention2VecForTokenClassification, Mention2VecModel
from hanpane.models.tokenization import HanPaNETokenizer


def register_models() -> None:
    for config, model, tagger in (
        (HanPaNEConfig, HanPaNEModel, HanPaNEForTokenClassification),
        (Mention2VecConfig, Mention2VecModel, Mention2VecForTokenClassification),
    ):
        AutoConfig.register(config.model_type, config, exist_ok=True)
        AutoModel.register(config, model, exist_ok=True)
        AutoModelForTokenClassification.register(config, tagger, exist_ok=True)
        AutoTokenizer.register(config, HanPaNETokenizer, exist_ok=True)
