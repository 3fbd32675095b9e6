"""A BiLSTM as ONNX Runtime's int8 operator, with results that do not depend on the batch.

That operator quantises its input, and its hidden state at each step, to the range that it finds in the whole call. So
each gets two more columns that hold the ends of the possible range. The scales are then constants, and the integer
arithmetic is exact.
"""

import torch
from torch import Tensor, nn

from hanpane.models.layers import BiLSTM

_PINS = 2
_SATURATING = 30.0
# A little past the bound, and uneven, so that rounding cannot move the range or its zero point.
_INPUT_PINS = (128 / 127.5 * 1.001, -127 / 127.5 * 1.005)
# Seven bits: on CPUs without VNNI, sums of eight-bit products can overflow.
_LARGEST_WEIGHT = 63
_GATES_IN_ONNX_ORDER = [0, 3, 1, 2]  # torch has input, forget, cell, output


class Int8BiLSTM(nn.Module):
    """Stands in for a `BiLSTM` during export. Its `forward` takes and gives (steps, batch, size).

    Args:
        input_bound: No input is larger than this in magnitude.
    """

    def __init__(self, layer: BiLSTM, *, input_bound: float = 1.0) -> None:
        super().__init__()
        self.size = layer.forwards.hidden_size
        directions = [dict(lstm.named_parameters()) for lstm in (layer.forwards, layer.backwards)]

        def pinned(name: str) -> Tensor:
            """(directions, gates, units + pins, ...)"""
            gates = torch.stack([direction[name].detach().unflatten(0, (4, -1)) for direction in directions])
            margins = (0, _PINS) * (gates.dim() - 2)
            return nn.functional.pad(gates[:, _GATES_IN_ONNX_ORDER], margins)

        signs = torch.tensor([1.0, -1.0])
        biases = pinned("bias_ih_l0") + pinned("bias_hh_l0")
        biases[..., -_PINS:] = _SATURATING
        biases[:, -1, -_PINS:] *= signs
        self.biases = nn.Buffer(nn.functional.pad(biases.flatten(1), (0, biases[0].numel())))
        self.input_weights, self.input_scales = map(nn.Buffer, _quantise(pinned("weight_ih_l0")))
        self.hidden_weights, self.hidden_scales = map(nn.Buffer, _quantise(pinned("weight_hh_l0")))
        self.zero_points = nn.Buffer(torch.zeros_like(self.input_scales, dtype=torch.int8))
        self.input_pins = nn.Buffer(torch.tensor(_INPUT_PINS) * input_bound)
        self.first_hidden = nn.Buffer(nn.functional.pad(signs, (self.size, 0)))

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self._run(inputs, lengths)[0].transpose(1, 2)[..., : self.size].flatten(2)

    def summarise(self, table: Tensor, rows: Tensor, lengths: Tensor) -> Tensor:
        last_states = self._run(nn.functional.embedding(rows.T, table), lengths)[1]
        return last_states.transpose(0, 1)[..., : self.size].flatten(1)

    def _run(self, inputs: Tensor, lengths: Tensor) -> list[Tensor]:
        steps, batch, _ = inputs.shape
        width = self.size + _PINS
        hidden = self.first_hidden.expand(2, batch, -1)
        outputs = torch.onnx.ops.symbolic_multi_out(
            "com.microsoft::DynamicQuantizeLSTM",
            [
                torch.cat([inputs, self.input_pins.expand(steps, batch, -1)], dim=-1),
                *(self.input_weights, self.hidden_weights, self.biases, lengths.int()),
                *(hidden, hidden * _SATURATING, None),
                *(self.input_scales, self.zero_points, self.hidden_scales, self.zero_points),
            ],
            {"direction": "bidirectional", "hidden_size": width},
            dtypes=[torch.float32] * 2,
            shapes=[(steps, 2, batch, width), (2, batch, width)],
            version=1,
        )
        return list(outputs)


def _quantise(weights: Tensor) -> tuple[Tensor, Tensor]:
    """(directions, gates, units, inputs) to int8 (directions, inputs, gates * units), with a scale for each unit."""
    weights = weights.flatten(1, 2).transpose(1, 2)
    scales = weights.abs().amax(1).clamp(min=1e-8) / _LARGEST_WEIGHT
    return (weights / scales[:, None]).round().to(torch.int8).contiguous(), scales
