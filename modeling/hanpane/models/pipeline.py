"""The token-classification pipeline of these models, as it runs where the package is not installed."""

from typing import Any

from transformers import TokenClassificationPipeline


class MentionPipeline(TokenClassificationPipeline):
    """As transformers' own, but `word` is the source text, which joining fine words with spaces would not give."""

    def _sanitize_parameters(self, stride: int | None = None, **kwargs: Any) -> Any:  # type: ignore[override]
        # A text of any length is read whole, so there is nothing for `stride` to do.
        return super()._sanitize_parameters(**kwargs)

    def postprocess(self, all_outputs: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        entities = super().postprocess(all_outputs, *args, **kwargs)
        for entity in entities:
            entity["word"] = all_outputs[0]["sentence"][entity["start"] : entity["end"]]
        return entities

    def gather_pre_entities(self, *args: Any, **kwargs: Any) -> list[dict[str, Any]]:
        # Each fine word has its own label; merging those that touch would move the mentions' ends.
        return [{**entity, "is_subword": False} for entity in super().gather_pre_entities(*args, **kwargs)]
