"""Training a large table of word embeddings at the cost of the rows that a step reads."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import TrainingArguments

from hanpane.errors import HanpaneError


class _SparseWordsAdamW(torch.optim.AdamW):
    """AdamW, but SparseAdam for one table. They share one state, so checkpoints need know nothing of it."""

    def __init__(self, parameters: Any, *, table: nn.Parameter, **settings: Any) -> None:
        super().__init__(parameters, fused=True, **settings)
        self.table, self.gradients = table, list[Tensor]()
        self.sparse = torch.optim.SparseAdam([table], betas=settings["betas"], eps=settings["eps"])
        table.register_post_accumulate_grad_hook(self._set_aside)

    def _set_aside(self, table: Tensor) -> None:
        """Trainer takes the norm of every gradient, and torch has none for a sparse one."""
        assert table.grad is not None
        self.gradients.append(table.grad)
        table.grad = None

    def step(self, closure: Any = None) -> Any:
        loss = super().step(closure)
        self.sparse.state, self.sparse.param_groups[0]["lr"] = self.state, self.param_groups[0]["lr"]
        self.table.grad = sum(self.gradients[1:], self.gradients[0])
        self.sparse.step()
        self.table.grad = None
        self.gradients.clear()
        return loss


def sparse_optimizer(embeddings: nn.Module, arguments: TrainingArguments) -> tuple[type, dict[str, Any]]:
    """Make the embeddings' gradient sparse, and give Trainer's `optimizer_cls_and_kwargs`."""
    if arguments.world_size > 1 or arguments.fp16:
        raise HanpaneError("lexicon.sparse needs one process, and a precision other than fp16")
    assert isinstance(embeddings, nn.Embedding)
    embeddings.sparse = True
    betas = arguments.adam_beta1, arguments.adam_beta2
    settings = {"lr": arguments.learning_rate, "betas": betas, "eps": arguments.adam_epsilon}
    return _SparseWordsAdamW, {"table": embeddings.weight, **settings}
