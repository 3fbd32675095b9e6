"""Importing this module lets transformers' Auto classes and `pipeline` load the types "hanpane" and "mention2vec"."""

from hanpane.integrations.pipeline import register_pipeline
from hanpane.runtimes.registry import register_models

register_models()
register_pipeline()
