"""Choosing how to run a model."""

import logging
import os
import shutil
from importlib.util import find_spec

from hanpane.errors import HanpaneError, InputError
from hanpane.models.lexicon import Lexicon
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.runtime import Runtime

RUNTIMES = ("auto", "onnx", "torch")
logger = logging.getLogger("hanpane")


def load_runtime(folder: ModelFolder, lexicon: Lexicon, runtime: str, device: str) -> Runtime:
    """By default: torch on a GPU if there is one, else the ONNX export if it is current, else torch on the CPU."""
    if runtime not in RUNTIMES:
        raise HanpaneError(f"the runtime must be one of {', '.join(RUNTIMES)}, not {runtime!r}")
    if device == "auto":
        device = "cpu" if runtime == "onnx" else _gpu() or "cpu"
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
    return TorchRuntime(load_model(folder, device), lexicon)


def _gpu() -> str | None:
    # Importing torch takes seconds, so ask it only where NVIDIA's driver is installed.
    if not (shutil.which("nvidia-smi") and find_spec("torch") and find_spec("transformers")):
        return None
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    return f"cuda:{int(os.environ.get('LOCAL_RANK', 0)) % count}" if count else None


def check_device(device: str) -> None:
    import torch

    try:
        torch.zeros(1, dtype=torch.float64, device=device)  # the CRF works in float64
    except (RuntimeError, AssertionError, TypeError) as error:
        raise HanpaneError(f"cannot use the device {device!r}: {str(error).splitlines()[0]}") from error
