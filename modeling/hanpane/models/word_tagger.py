"""The network that HanPaNE and Mention2Vec both are: word encoder, CRF and, optionally, span typing."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import ModelOutput, can_return_tuple

from .character_lm import ContextualStrings
from .configuration import WordTaggerConfig
from .crf import CRF
from .encoder import WordEncoder
from .layers import feed_forward
from .span_typing import SpanTyper
from .tags import UNLABELLED, TagScheme

# Of an impossible label. Any lower, and label smoothing would report little else.
_LOWEST_LOGIT = -100.0
_LABEL_LAYERS = ("emitter.", "crf.", "typer.classifier.")


@dataclass
class TaggerOutput(ModelOutput):
    """
    Args:
        loss: The CRF's and the typing head's negative log-likelihoods, divided by the number of words.
        logits: (batch, words, labels) max-marginals over BIO labels, whose argmax is the Viterbi path.
            A training step that passes `untyped`, as hanpane's own does, skips these and all that follows.
        hidden_states: If asked for, the first BiLSTM layer's input and then each layer's states.
        attentions: Always None.
        mention_spans: (mentions, 3): the row, first word and last word of each decoded mention.
        type_logits: (mentions, types), Mention2Vec's `mu`.
        mention_states: (mentions, 2 * mention_hidden_size).
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: None = None
    mention_spans: Tensor | None = None
    type_logits: Tensor | None = None
    mention_states: Tensor | None = None


class WordTaggerPreTrainedModel(PreTrainedModel):
    config: WordTaggerConfig
    base_model_prefix = "model"
    accepts_loss_kwargs = False

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.5)
        elif isinstance(module, nn.Linear):
            init.xavier_uniform_(module.weight)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.LSTM | nn.LSTMCell):
            for parameter in module.parameters():
                init.uniform_(parameter, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        elif isinstance(module, CRF):
            init.zeros_(module.transitions)


class WordTaggerModel(WordTaggerPreTrainedModel):
    """The encoder alone: one state for each word."""

    _auto_class: Any = "AutoModel"
    _keys_to_ignore_on_load_unexpected = [r"^emitter\.", r"^crf\.", r"^typer\."]  # noqa: RUF012

    def __init__(self, config: WordTaggerConfig, strings: ContextualStrings | None = None) -> None:
        super().__init__(config)
        self.encoder = WordEncoder(config, context_size=0 if strings is None else 2 * strings.forwards.lstm.hidden_size)
        self.strings = strings
        self.post_init()

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.word_embeddings

    def set_input_embeddings(self, value: nn.Embedding) -> None:  # type: ignore[override]
        self.encoder.word_embeddings = value

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        char_ids: Tensor | None = None,
        spacing_ids: Tensor | None = None,
        name_places: Tensor | None = None,
        *,
        freeze_words: bool = False,
        output_hidden_states: bool | None = None,
        **kwargs: Any,
    ) -> BaseModelOutput:
        reads_spacing = self.strings is not None or self.config.spacing_size
        if char_ids is None or (reads_spacing and spacing_ids is None):
            missing = "char_ids" if char_ids is None else "spacing_ids"
            raise ValueError(f"This model reads `{missing}`. Pass it all that its tokenizer returns: model(**inputs).")
        mask, context = word_mask(input_ids, attention_mask), None
        if not mask.numel():
            states = [self.encoder.word_embeddings.weight.new_zeros(*mask.shape, 2 * self.config.hidden_size)]
        else:
            lengths = mask.sum(1)
            context = None if self.strings is None else self.strings(char_ids, spacing_ids, lengths)
            states = self.encoder(
                input_ids, char_ids, lengths, spacing_ids, name_places, context, freeze_words=freeze_words
            )
        wanted = self.config.output_hidden_states if output_hidden_states is None else output_hidden_states
        if wanted and context is not None:
            states[0] = torch.cat([states[0], context.to(states[0].dtype)], dim=-1)
        return BaseModelOutput(last_hidden_state=states[-1], hidden_states=tuple(states) if wanted else None)


class WordTaggerForTokenClassification(WordTaggerPreTrainedModel):
    """Finds mentions with a CRF. Their types come from the span head or, without one, from the CRF's tags."""

    _auto_class: Any = "AutoModelForTokenClassification"
    base_class: type[WordTaggerModel] = WordTaggerModel

    def __init__(self, config: WordTaggerConfig) -> None:
        super().__init__(config)
        self.scheme = TagScheme(config.tag_scheme, 1 if config.mention_hidden_size else len(config.mention_types))
        self.model = self.base_class(config)
        self.emitter = feed_forward(2 * config.hidden_size, config.emission_hidden_size, self.scheme.size)
        self.crf = CRF(self.scheme.size, allowed=self.scheme.allowed)
        self.typer = SpanTyper(config) if config.mention_hidden_size else None
        self.post_init()

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        """With another number of types, the layer that names them starts anew, as a base model's head would."""
        if "ignore_mismatched_sizes" in kwargs:
            return super().from_pretrained(*args, **kwargs)
        wants_report = kwargs.pop("output_loading_info", False)
        loaded: Any = super().from_pretrained(*args, ignore_mismatched_sizes=True, output_loading_info=True, **kwargs)
        model, report = loaded
        for name, *_ in sorted(report["mismatched_keys"]):
            if not name.startswith(_LABEL_LAYERS):
                raise RuntimeError(
                    f"The stored {name} is not of the size in the config; see `ignore_mismatched_sizes`."
                )
        return (model, report) if wants_report else model

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        char_ids: Tensor | None = None,
        spacing_ids: Tensor | None = None,
        name_places: Tensor | None = None,
        continues_word: Tensor | None = None,
        labels: Tensor | None = None,
        untyped: Tensor | None = None,
        **kwargs: Any,
    ) -> TaggerOutput:
        """
        Args:
            continues_word: (batch, words), true after a given word's first token. There, -100 goes on with the word.
            labels: (batch, words) ids of `config.id2label`. The loss sums over all choices where a label is -100.
            untyped: (batch, words) booleans, true in mentions whose label gives the boundaries but not the type.
        """
        mask = word_mask(input_ids, attention_mask)
        encoded = self.model(input_ids, mask, char_ids, spacing_ids, name_places, return_dict=True, **kwargs)
        states = encoded.last_hidden_state
        emissions = self.emitter(states).float()
        order = self.config.label_order
        loss = None
        if labels is not None:
            if order:
                labels = torch.where(labels < 0, labels, labels.new_tensor(order)[labels.clamp(min=0)])
            if continues_word is not None:
                labels = _through_words(labels, continues_word.bool())
            unknown_types = torch.zeros_like(mask) if untyped is None else untyped.bool()
            loss = self._loss(states, emissions, mask, labels.masked_fill(~mask, UNLABELLED), unknown_types)
            loss = self._with_other_tasks(loss, **kwargs)
            if self.training and untyped is not None:
                return TaggerOutput(loss=loss, hidden_states=encoded.hidden_states)
        predictions = self._predict(states, emissions, mask)
        if order:
            predictions["logits"] = predictions["logits"][..., order]
        return TaggerOutput(loss=loss, hidden_states=encoded.hidden_states, **predictions)

    def _with_other_tasks(self, loss: Tensor, **inputs: Any) -> Tensor:
        return loss

    def _loss(self, states: Tensor, emissions: Tensor, mask: Tensor, labels: Tensor, untyped: Tensor) -> Tensor:
        # A BIO label allows one or two of the CRF's tags, and its constraints leave one path through them.
        tag_labels = torch.as_tensor(self.scheme.labels, device=labels.device)
        any_type = (untyped | (self.typer is not None))[..., None]
        allowed = torch.where(any_type, _role(labels)[..., None] == _role(tag_labels), labels[..., None] == tag_labels)
        loss = self.crf.loss(emissions, allowed | (labels == UNLABELLED)[..., None], mask).sum()
        if self.typer is not None:
            firsts, lasts = _spans(labels)
            typed = ~untyped.flatten()[firsts]
            type_logits, _ = self.typer.type_spans(states.flatten(0, 1), firsts[typed], lasts[typed])
            types = (labels.flatten()[firsts[typed]] - 1) // 2
            loss = loss + nn.functional.cross_entropy(type_logits.float(), types, reduction="sum")
            # Data-parallel training needs a gradient for every parameter, even from a batch with no typed mention.
            loss = loss + 0 * sum(parameter.flatten()[0] for parameter in self.typer.lstm.parameters())
        return loss / mask.sum().clamp(min=1)

    def _predict(self, states: Tensor, emissions: Tensor, mask: Tensor) -> dict[str, Any]:
        scores = self.crf.max_marginals(emissions, mask)
        tag_labels = torch.as_tensor(self.scheme.labels, device=scores.device)
        logits = scores.new_full((*mask.shape, int(tag_labels.max()) + 1), _LOWEST_LOGIT)
        logits[..., 0].masked_fill_(~mask, 0.0)
        logits = logits.scatter_reduce(-1, tag_labels.expand_as(scores), scores, "amax")

        labels = logits.argmax(-1)
        firsts, lasts = _spans(labels)
        width = max(mask.shape[1], 1)
        spans = torch.stack([firsts // width, firsts % width, lasts % width], dim=1)
        if self.typer is None:
            return {"logits": logits, "mention_spans": spans}

        type_logits, mention_states = self.typer.type_spans(states.flatten(0, 1), firsts, lasts)
        type_scores = logits.new_zeros(*mask.shape, type_logits.shape[1])
        below_best = (type_logits - type_logits.amax(-1, keepdim=True)).float()
        type_scores[labels > 0] = below_best.repeat_interleave(lasts - firsts + 1, dim=0)
        typed_logits = (type_scores[..., None] + logits[..., None, 1:]).flatten(2)
        return {
            "logits": torch.cat([logits[..., :1], typed_logits], dim=-1),
            "mention_spans": spans,
            "type_logits": type_logits,
            "mention_states": mention_states,
        }


def word_mask(input_ids: Tensor, attention_mask: Tensor | None) -> Tensor:
    if attention_mask is None:
        return torch.ones_like(input_ids, dtype=torch.bool)
    mask = attention_mask.bool()
    if (mask[:, 1:] & ~mask[:, :-1]).any():
        raise ValueError('Padding must come after the words. Tokenize with `padding_side="right"`.')
    return mask


def _role(labels: Tensor) -> Tensor:
    """BIO labels without their types: O stays 0, B is 1 and I is 2."""
    return torch.where(labels > 0, 2 - labels % 2, labels)


def _through_words(labels: Tensor, continues_word: Tensor) -> Tensor:
    """transformers' convention is to label a word's first token alone. Its other tokens are then O, or I."""
    takes_over = continues_word & (labels == UNLABELLED)
    places = torch.arange(labels.shape[1], device=labels.device)
    earlier = labels.gather(1, (places * ~takes_over).cummax(1).values)
    return torch.where(takes_over, earlier + (_role(earlier) == 1), labels)


def _spans(labels: Tensor) -> tuple[Tensor, Tensor]:
    """The first and the last word of each mention, as positions in the flattened batch."""
    roles = _role(labels)
    goes_on = nn.functional.pad(roles == 2, (0, 1))[:, 1:]
    firsts = (roles == 1).flatten().nonzero()[:, 0]
    stops = (~goes_on).flatten().nonzero()[:, 0]
    return firsts, stops[torch.searchsorted(stops, firsts)]
