"""The synonym index, and the identifiers that it gives to mentions."""

from hanpane.documents import Identity
from hanpane.linking.linker import Linker

__all__ = ["Identity", "Linker"]
