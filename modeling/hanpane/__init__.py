"""Find chemical names in scientific text."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hanpane.documents import Document, Mention, Section
from hanpane.errors import HanpaneError, InputError

if TYPE_CHECKING:
    from hanpane.tagging.tagger import Tagger

# These libraries read their switches on import, and every way into this package comes through here first.
# onnxruntime would otherwise keep a device id and a queue of usage reports in the user's cache folder.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")

__version__ = "0.2.0"
DEFAULT_MODEL = str(Path(__file__).parent / "bundled" / "model")

__all__ = ["DEFAULT_MODEL", "Document", "HanpaneError", "InputError", "Mention", "Section", "Tagger"]


def __getattr__(name: str) -> Any:
    # Tagger brings numpy with it, which `import hanpane` should not.
    if name == "Tagger":
        from hanpane.tagging.tagger import Tagger

        return Tagger
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
