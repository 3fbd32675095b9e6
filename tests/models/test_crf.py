"""The CRF against scoring every path, one by one."""

from itertools import product
from math import inf

import numpy as np
import pytest
import torch

from hanpane.models import chain
from hanpane.models.crf import CRF
from hanpane.models.tags import TagScheme

LENGTHS = [4, 1, 0, 3]
SCHEMES = [None, TagScheme("BIO", 2), TagScheme("BIOES", 1)]


@pytest.fixture(params=[(scheme, seed) for scheme in SCHEMES for seed in (0, 1)])
def case(request):
    scheme, seed = request.param
    torch.manual_seed(seed)
    crf = CRF(scheme.size, allowed=scheme.allowed) if scheme else CRF(3)
    torch.nn.init.normal_(crf.transitions)
    emissions = (2 * torch.randn(len(LENGTHS), max(LENGTHS), crf.num_tags)).requires_grad_()
    return crf, emissions, torch.arange(max(LENGTHS)) < torch.tensor(LENGTHS)[:, None]


def every_path(crf, emissions, length):
    """The valid paths, (paths, length), and their scores."""
    paths = torch.tensor(list(product(range(crf.num_tags), repeat=length)), dtype=torch.long)
    if not length:
        return paths, torch.zeros(1)
    edged = torch.nn.functional.pad(paths, (1, 1), value=crf.num_tags)
    steps = edged[:, :-1], edged[:, 1:]
    valid = torch.tensor(crf.allowed)[steps].all(1)
    return paths[valid], (crf.transitions[steps].sum(1) + emissions[torch.arange(length), paths].sum(1))[valid]


@pytest.mark.parametrize("hidden", [[], [1], [0, 2]])
def test_loss_and_gradients(case, hidden):
    crf, emissions, mask = case
    tags = torch.full(mask.shape, -100)
    expected = []
    for row, length in enumerate(LENGTHS):
        paths, scores = every_path(crf, emissions[row], length)
        tags[row, :length] = paths[torch.randint(len(paths), ())]
        tags[row, hidden] = -100
        agrees = ((paths == tags[row, :length]) | (tags[row, :length] == -100)).all(1)
        expected.append(scores.logsumexp(0) - scores[agrees].logsumexp(0))
    losses = crf.loss(emissions, tags, mask), torch.stack(expected)
    weights = torch.rand(len(LENGTHS))
    gradients = [torch.autograd.grad(loss @ weights, [emissions, crf.transitions]) for loss in losses]
    torch.testing.assert_close(*losses, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_viterbi_marginals_and_max_marginals(case):
    crf, emissions, mask = case
    decoded, marginals = crf.decode(emissions, mask), crf.marginals(emissions, mask)
    max_marginals = crf.max_marginals(emissions, mask)
    for row, length in enumerate(LENGTHS):
        paths, scores = every_path(crf, emissions[row], length)
        assert decoded[row].tolist() == paths[scores.argmax()].tolist() + [-100] * (max(LENGTHS) - length)
        assert not marginals[row, length:].any()
        for word, tag in product(range(length), range(crf.num_tags)):
            through = paths[:, word] == tag
            assert marginals[row, word, tag] == pytest.approx(float(scores.softmax(0)[through].sum()), abs=1e-5)
            best = float(scores[through].max() - scores.max()) if through.any() else -inf
            assert max_marginals[row, word, tag] == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("xp", [np, torch])
@pytest.mark.parametrize("scheme", SCHEMES[1:])
@torch.no_grad()
def test_span_probabilities_in_both_array_libraries(scheme, xp):
    torch.manual_seed(3)
    crf = CRF(scheme.size, allowed=scheme.allowed)
    torch.nn.init.normal_(crf.transitions)
    emissions = 2 * torch.randn(6, 4, scheme.size, dtype=torch.float64)
    transitions = xp.asarray(crf.constrained_transitions())
    lattice = chain.make_lattice(xp, xp.asarray(emissions), xp.ones((6, 4), dtype=xp.bool))
    path, sums = chain.viterbi(xp, lattice, transitions), chain.posterior(xp, lattice, transitions)
    with np.errstate(divide="ignore"):
        terms = chain.span_log_probabilities(xp, sums, path, xp.asarray(np.append(scheme.continues, False)))
    opening, going_on, closing = (np.array(term.tolist()) for term in terms)

    def mentions(tags):
        return {(first, last, scheme.types[tags[first]]) for first, last in zip(*scheme.spans(tags), strict=True)}

    checked = 0
    for row in range(6):
        paths, scores = every_path(crf, emissions[row], 4)
        for mention in mentions(np.array(path[1:-1, row].tolist())):
            first, last, _ = mention
            expected = scores.softmax(0)[[mention in mentions(tags) for tags in paths.numpy()]].sum()
            found = np.exp(opening[first, row] + going_on[first + 1 : last + 1, row].sum() + closing[last, row])
            assert found == pytest.approx(float(expected), rel=1e-4)
            checked += 1
    assert checked > 5


def test_each_unbroken_run_of_a_mask_is_a_sequence():
    torch.manual_seed(0)
    crf, emissions = CRF(3), torch.randn(1, 6, 3)
    torch.nn.init.normal_(crf.transitions)
    whole = crf.marginals(emissions, torch.tensor([[0, 1, 1, 0, 1, 1]]))
    torch.testing.assert_close(whole[:, 1:3], crf.marginals(emissions[:, 1:3]))
    torch.testing.assert_close(whole[:, 4:], crf.marginals(emissions[:, 4:]))


def test_an_invalid_label_sequence_is_refused():
    scheme = TagScheme("BIO", 1)
    with pytest.raises(ValueError, match=r"Row 1 .* I- after O"):
        CRF(3, allowed=scheme.allowed).loss(torch.zeros(2, 2, 3), torch.tensor([[1, 2], [0, 2]]))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_long_rows_of_extreme_scores_stay_finite(dtype):
    torch.manual_seed(0)
    scheme = TagScheme("BIOES", 1)
    crf = CRF(scheme.size, allowed=scheme.allowed)
    emissions = (500 * torch.randn(2, 2000, 5)).to(dtype).requires_grad_()
    loss = crf.loss(emissions, torch.zeros(2, 2000, dtype=torch.long)).sum()
    loss.backward()
    assert loss.isfinite() and emissions.grad.isfinite().all() and crf.transitions.grad.isfinite().all()


@pytest.mark.parametrize("name", ["BIO", "BIOES"])
def test_allowed_paths_are_exactly_the_ways_to_place_typed_mentions(name):
    scheme = TagScheme(name, 2)
    paths, _ = every_path(CRF(scheme.size, allowed=scheme.allowed), torch.zeros(4, scheme.size), 4)
    ways = [1]  # n words end in O, or in a mention of either type that starts at any of them
    for _ in range(4):
        ways.append(ways[-1] + 2 * sum(ways))
    assert len({tuple(scheme.labels[path]) for path in paths.numpy()}) == len(paths) == ways[4]
