"""Choosing how to run a model."""

import logging
import os

from hanpane.errors import HanpaneError, InputError
from hanpane.models.lexicon import Lexicon
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.runtime import Runtime

RUNTIMES = ("auto", "onnx", "torch")
logger = logging.getLogger("hanpane")


def load_runtime(folder: ModelFolder, lexicon: Lexicon, runtime: str, device: str) -> Runtime:
    """By default: the ONNX export if it is current, else torch on the CPU. No GPU has been measured to be faster."""
    if runtime not in RUNTIMES:
        raise HanpaneError(f"the runtime must be one of {', '.join(RUNTIMES)}, not {runtime!r}")
    if device == "auto":
        device = "cpu"
    if device != "cpu" and runtime == "onnx":
        raise HanpaneError(f"the onnx runtime runs on the CPU only, not on {device!r}")

    if device == "cpu" and runtime != "torch":
        if folder.has_current_export():
            from hanpane.runtimes.onnx_runtime import OnnxRuntime

            return OnnxRuntime(folder, lexicon)
        advice = f"no ONNX export matches these weights; make one with: hanpane export {folder.path}"
        if runtime == "onnx":
            raise InputError(folder.path, advice)
        if not folder.config.get("lm_hidden_size"):
            logger.warning("Running on torch, which is slower, as %s", advice)

    from hanpane.runtimes.torch_loading import load_model
    from hanpane.runtimes.torch_runtime import TorchRuntime

    check_device(device)
    if device == "cuda":
        device = _own_gpu()
    return TorchRuntime(load_model(folder, device), lexicon)


def _own_gpu() -> str:
    """Under a launcher, each process of a machine takes another."""
    import torch

    return f"cuda:{int(os.environ.get('LOCAL_RANK', 0)) % torch.cuda.device_count()}"


def check_device(device: str) -> None:
    import torch

    try:
        torch.zeros(1, dtype=torch.float64, device=device)  # the CRF works in float64
    except (RuntimeError, AssertionError, TypeError) as error:
        raise HanpaneError(f"cannot use the device {device!r}: {str(error).splitlines()[0]}") from error
