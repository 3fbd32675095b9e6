import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from hanpane.models.layers import BiLSTM, Dropout


@pytest.mark.parametrize("count", [6, 90])  # many rows are grouped by length
@torch.no_grad()
def test_bilstm_equals_torchs_own_on_packed_sequences(count):
    torch.manual_seed(0)
    ours, theirs = BiLSTM(3, 4), torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    reverse = {f"{name}_reverse": value for name, value in ours.backwards.state_dict().items()}
    theirs.load_state_dict({**ours.forwards.state_dict(), **reverse})
    table, rows = torch.randn(9, 3), torch.randint(9, (count, 40))
    lengths = torch.tensor([5, 1, 40, 2, 12, 5]).repeat(count // 6)
    packed, (last, _) = theirs(pack_padded_sequence(table[rows], lengths, batch_first=True, enforce_sorted=False))

    mask = torch.arange(40) < lengths[:, None]
    torch.testing.assert_close(ours(table[rows], lengths)[mask], pad_packed_sequence(packed, True)[0][mask])
    torch.testing.assert_close(ours.summarise(table, rows, lengths), torch.cat(list(last), dim=-1))


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    ones = torch.ones(333, 301)
    dropped = Dropout(rate)(ones)
    assert float((dropped == 0).float().mean()) == pytest.approx(rate, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.02)
    assert Dropout(rate).eval()(ones).equal(ones)


def test_a_wide_context_gives_the_states_and_gradients_of_torchs_own_lstm():
    torch.manual_seed(0)
    layer, lengths = BiLSTM(3 + 8, 5), torch.tensor([6, 1, 4])
    inputs, context = torch.randn(3, 6, 3, requires_grad=True), torch.randn(3, 6, 8)
    real = torch.arange(6) < lengths[:, None]
    results = []
    for states in (layer.with_context(inputs, context, lengths), layer(torch.cat([inputs, context], -1), lengths)):
        results.append((states[real], torch.autograd.grad(states[real].square().sum(), [inputs, *layer.parameters()])))
    torch.testing.assert_close(*results)
