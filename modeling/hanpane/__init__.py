"""Find chemical names in scientific text."""

from pathlib import Path

from hanpane.documents import Document, Mention, Section
from hanpane.errors import HanpaneError, InputError

DEFAULT_MODEL = str(Path(__file__).parent / "bundled" / "model")

__all__ = ["DEFAULT_MODEL", "Document", "HanpaneError", "InputError", "Mention", "Section"]
