"""What tagging needs to know of a model's config, without transformers."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

from hanpane.models.tags import TagScheme


@dataclass(frozen=True)
class Settings:
    """Each field is the config's field of the same name."""

    mention_types: list[str]
    mention_hidden_size: int
    tag_scheme: str
    mention_bias: float
    temperature: float
    abbreviations: bool
    two_letter_abbreviations: bool = False
    whole_brackets: bool = False
    whole_names: bool = False
    repeated_names: bool = False

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        return cls(**{field.name: config[field.name] for field in fields(cls) if field.name in config})

    @cached_property
    def scheme(self) -> TagScheme:
        return TagScheme(self.tag_scheme, 1 if self.mention_hidden_size else len(self.mention_types))
