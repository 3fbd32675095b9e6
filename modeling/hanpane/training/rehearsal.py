"""A loss that holds a model near the answers of the one that it started as."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from hanpane.documents import Document
from hanpane.models.lexicon import UNKNOWN, Lexicon
from hanpane.models.word_tagger import WordTaggerForTokenClassification
from hanpane.training.collator import TaggingCollator
from hanpane.training.inheritance import Inheritance
from hanpane.training.made_up_text import MadeUpText

Model = WordTaggerForTokenClassification
_WINDOW_WORDS = 48
_CHARACTERS_A_WORD = 6
_WORDS_A_GIVEN_WORD = 0.75
# Dividing the scores by this lets the teacher show how sure it is, also where it is nearly certain.
_SOFTENING = 2.0
# Below this chance of lying in a mention, the teacher has nothing to say of a word that may be of a novel type.
_LEAST_CHANCE = 0.25


class Rehearsal:
    """The cross-entropy of the model's tags and types against the teacher's probabilities, on made-up text."""

    def __init__(
        self, teacher: Model, inheritance: Inheritance, text: MadeUpText, lexicon: Lexicon, weight: float
    ) -> None:
        self.teacher, self.inheritance, self.text, self.weight = teacher, inheritance, text, weight
        self.collator = TaggingCollator(lexicon, [], _WINDOW_WORDS)
        self.heirs = inheritance.heirs
        self.is_given = torch.zeros(teacher.config.vocab_size, dtype=torch.bool)
        self.is_given[[UNKNOWN, *lexicon.look_up(list(text.given_words))[0]]] = True

    def loss(self, model: Model, given_words: int, random: Random) -> Tensor:
        count = max(round(_WORDS_A_GIVEN_WORD * given_words / _WINDOW_WORDS), 1)
        texts = [self.text.sample(_WINDOW_WORDS * _CHARACTERS_A_WORD, random) for _ in range(count)]
        batch = self.collator([Document("", text) for text in texts])
        inputs = {name: tensor.to(model.device) for name, tensor in batch.items() if name not in ("labels", "untyped")}
        mask = inputs["attention_mask"].bool()
        teacher = self.teacher.to(model.device)
        with _without_dropout(model), model.get_input_embeddings().register_forward_hook(self._given_words_only):
            states = model.model(**inputs).last_hidden_state
            emissions = model.emitter(states).float() / _SOFTENING
            with torch.no_grad():
                old_states = teacher.model(**inputs).last_hidden_state
                old_tags = teacher.crf.marginals(teacher.emitter(old_states).float() / _SOFTENING, mask)
                tags = model.crf.marginals(emissions, mask)
            loss, heeded = emissions.new_zeros(()), mask.float()
            if model.typer is not None:
                spans = _likeliest_spans(old_tags, teacher)
                with torch.no_grad():
                    old_types = _types(teacher, old_states, spans).exp()
                types = _types(model, states, spans)
                loss = -(_shared_out(old_types, types.detach().exp(), self.heirs) * types).sum()
                if self.inheritance.novel:
                    typing_loss, heeded = self._beyond_the_teacher(model, states, tags, old_tags)
                    loss, heeded = loss + typing_loss, heeded * mask
        # A CRF's cross-entropy has this gradient: its own marginals, less those that it should have.
        gradient = (tags - _shared_out(old_tags, tags, self._tag_heirs(model))) * heeded[..., None]
        return self.weight * (loss + (gradient * (emissions - emissions.detach())).sum()) / mask.sum().clamp(min=1)

    def _given_words_only(self, _: nn.Module, ids: tuple[Tensor], embeddings: Tensor) -> Tensor:
        """Only the user's words have embeddings to hold back. Adam would turn any other's rare gradient into noise."""
        return torch.where(self.is_given.to(embeddings.device)[ids[0], None], embeddings, embeddings.detach())

    def _beyond_the_teacher(
        self, model: Model, states: Tensor, tags: Tensor, old_tags: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What the teacher passes over may be of a novel type, but of no other.

        Give the loss of typing it otherwise, and how far each word's tags should heed the teacher.
        """
        firsts, lasts = _likeliest_spans(tags, model)
        known = _types(model, states, (firsts, lasts)).exp()[:, torch.as_tensor(self.heirs.any(0))].sum(-1)
        is_old = (old_tags[..., 0] < 1 - _LEAST_CHANCE).flatten()
        old_before = nn.functional.pad(is_old.cumsum(0), (1, 0))
        wrong = known * (1 - tags[..., 0].flatten()[firsts]) * (old_before[lasts + 1] == old_before[firsts])
        edges = (
            tags.new_zeros(len(old_before))
            .index_add(0, firsts, known.detach())
            .index_add(0, lasts + 1, -known.detach())
        )
        heeded = torch.maximum(is_old.float(), edges.cumsum(0)[:-1])
        return -torch.log1p(-wrong.clamp(max=0.99)).sum(), heeded.view(tags.shape[:2])

    def _tag_heirs(self, model: Model) -> np.ndarray:
        """Which of the model's tags each of the teacher's may become. Where tags carry types, O may turn novel."""
        old, new = self.teacher.scheme, model.scheme
        if model.typer is not None:
            return np.eye(new.size, dtype=bool)
        roles = (old.size - 1) // len(self.heirs)
        allowed = np.pad(np.kron(self.heirs, np.eye(roles, dtype=bool)), (1, 0))
        allowed[0] = ~allowed.any(0)
        return allowed


def _types(model: Model, states: Tensor, spans: tuple[Tensor, Tensor]) -> Tensor:
    """Log-probabilities, (mentions, types)."""
    assert model.typer is not None
    return model.typer.type_spans(states.flatten(0, 1), *spans)[0].float().log_softmax(-1)


def _shared_out(old: Tensor, new: Tensor, allowed: np.ndarray) -> Tensor:
    """Share each of the teacher's probabilities among the choices that it allows, as the model would share it."""
    matrix = torch.as_tensor(allowed, dtype=torch.float64, device=new.device)
    floored = new.double() + 1e-30
    return (floored * ((old.double() / (floored @ matrix.T)) @ matrix)).float()


def _likeliest_spans(marginals: Tensor, model: Model) -> tuple[Tensor, Tensor]:
    """The first and last words of the mentions that each word's likeliest tag gives, in the flattened batch."""
    path = marginals.argmax(-1).cpu().numpy()
    inside = path > 0
    begins = inside & (model.scheme.begins[path] | ~np.pad(inside, ((0, 0), (1, 0)))[:, :-1])
    ends = inside & ~np.pad(inside & ~begins, ((0, 0), (0, 1)))[:, 1:]
    firsts, lasts = (torch.as_tensor(np.flatnonzero(edge), device=marginals.device) for edge in (begins, ends))
    return firsts, lasts


@contextmanager
def _without_dropout(model: nn.Module) -> Iterator[None]:
    """cuDNN gives an LSTM no gradient outside training mode, so those stay in it."""
    model.eval()
    for module in model.modules():
        if isinstance(module, nn.LSTM):
            module.train()
    try:
        yield
    finally:
        model.train()
