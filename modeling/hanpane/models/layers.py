"""Small layers that both models use."""

import torch
from torch import Tensor, nn

# Rows up to each of these lengths run together, which bounds the work spent on padding.
_LENGTH_GROUPS = (2, 4, 7, 10, 14, 32, 128)
# So few rows, as one sentence has, cost less to pad than to run in several calls.
_FEW_ROWS = 40


class BiLSTM(nn.Module):
    """One bidirectional layer over right-padded (batch, steps, size) rows.

    Reversing each row within its length keeps padding out of both directions without packed sequences, which have no
    fused kernel on a CPU.
    """

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.backwards = nn.LSTM(input_size, hidden_size, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Give (batch, steps, 2 * hidden) states. Those at padding mean nothing."""
        backwards = _reverse(self.backwards(_reverse(inputs, lengths))[0], lengths)
        return torch.cat([self.forwards(inputs)[0], backwards], dim=-1)

    def with_context(self, inputs: Tensor, context: Tensor, lengths: Tensor) -> Tensor:
        """As `forward` on `[inputs; context]`, where `context` is wide and needs no gradient.

        A CPU's fused kernel is slow on wide inputs, and works out that gradient all the same.
        """
        if inputs.device.type != "cpu":
            return self(torch.cat([inputs, context.to(inputs.dtype)], dim=-1), lengths)
        products, recurrent = [], []
        for lstm in (self.forwards, self.backwards):
            from_inputs, from_states, *biases = lstm.parameters()
            narrow, wide = from_inputs.split([inputs.shape[-1], context.shape[-1]], dim=1)
            product = nn.functional.linear(inputs, narrow, biases[0] + biases[1])
            context = context.to(product.dtype)
            products.append(product + nn.functional.linear(context, wide))
            recurrent.append(from_states.T.to(product.dtype))
        forwards, backwards = _recur(torch.stack([products[0], _reverse(products[1], lengths)]), torch.stack(recurrent))
        return torch.cat([forwards, _reverse(backwards, lengths)], dim=-1)

    def summarise(self, table: Tensor, rows: Tensor, lengths: Tensor) -> Tensor:
        """Join the last forward and the last backward state over each `table[row[:length]]`: (batch, 2 * hidden)."""
        groups = torch.bucketize(lengths, lengths.new_tensor(_LENGTH_GROUPS if len(lengths) > _FEW_ROWS else ()))
        order = groups.argsort(stable=True)
        summaries = [table.new_zeros(0, 2 * self.forwards.hidden_size)]
        for members in order.split(groups.bincount().tolist() or [0]):
            if len(members):
                last = (lengths[members] - 1).clamp(min=0)
                ids = rows[members, : int(last.max()) + 1]
                reversed_ids = _reverse(ids[..., None], lengths[members])[..., 0]
                ends = torch.arange(len(members), device=last.device), last
                forwards = self.forwards(nn.functional.embedding(ids, table))[0][ends]
                backwards = self.backwards(nn.functional.embedding(reversed_ids, table))[0][ends]
                summaries.append(torch.cat([forwards, backwards], dim=-1).to(table.dtype))
        return torch.cat(summaries).index_select(0, order.argsort())


def _recur(products: Tensor, weights: Tensor) -> Tensor:
    """LSTMs' states from their inputs' (LSTMs, batch, steps, 4 * hidden) products and (LSTMs, hidden, 4 * hidden)."""
    states = [products.new_zeros(*products.shape[:2], weights.shape[1])]
    cell = states[0].float()
    for product in products.unbind(2):
        admit, forget, update, show = torch.baddbmm(product, states[-1], weights).float().chunk(4, dim=-1)
        cell = torch.addcmul(forget.sigmoid() * cell, admit.sigmoid(), update.tanh())
        states.append((show.sigmoid() * cell.tanh()).to(products.dtype))
    return torch.stack(states[1:], dim=2)


def _reverse(rows: Tensor, lengths: Tensor) -> Tensor:
    batch, steps, size = rows.shape
    if bool((lengths == steps).all()):
        return rows.flip(1)
    mirrored = (lengths[:, None] - 1 - torch.arange(steps, device=rows.device)) % steps
    mirrored = mirrored + steps * torch.arange(batch, device=rows.device)[:, None]
    return rows.reshape(-1, size).index_select(0, mirrored.flatten()).view(batch, steps, size)


def feed_forward(input_size: int, hidden_size: int, output_size: int) -> nn.Sequential:
    """`W2 relu(W1 x + b1) + b2`, or one linear layer where `hidden_size` is 0."""
    if not hidden_size:
        return nn.Sequential(nn.Linear(input_size, output_size))
    return nn.Sequential(nn.Linear(input_size, hidden_size), nn.ReLU(), nn.Linear(hidden_size, output_size))


class Dropout(nn.Dropout):
    """On a CPU, drawing a number for each unit takes a tenth of a training step. This draws one for every four."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training or not 0 < self.p < 1 or inputs.device.type != "cpu":
            return super().forward(inputs)
        draws = torch.empty(inputs.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None).view(torch.int16)
        kept = draws[: inputs.numel()].view(inputs.shape) >= int(self.p * 2**16) - 2**15
        return inputs * kept.to(inputs.dtype) * (1 / (1 - self.p))
