"""Our CRF and pytorch-crf on 32 rows of up to 128 words; prints their seconds as JSON."""

import json
import sys
import timeit
from functools import partial
from pathlib import Path

import torch
import torchcrf

# This runs in the peers' environment, and the CRF needs only torch and numpy.
sys.path.insert(0, str(Path(__file__).parents[2] / "modeling"))
from hanpane.models.crf import CRF

torch.manual_seed(0)
emissions = torch.randn(32, 128, 5, requires_grad=True)
tags = torch.randint(5, (32, 128))
mask = torch.arange(128) < torch.randint(64, 129, (32, 1))
ours, theirs = CRF(5), torchcrf.CRF(5, batch_first=True)
work = {
    "our loss": lambda: ours.loss(emissions, tags, mask).sum().backward(),
    "their loss": lambda: theirs(emissions, tags, mask).backward(),
    "our decoding": partial(ours.decode, emissions.detach(), mask),
    "their decoding": torch.no_grad()(partial(theirs.decode, emissions, mask)),
}
print(json.dumps({name: min(timeit.repeat(function, number=5, repeat=5)) / 5 for name, function in work.items()}))
