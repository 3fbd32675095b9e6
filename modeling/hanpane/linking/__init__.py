"""The synonym index, and the identifiers that it gives to mentions."""

from hanpane.linking.linker import Linker
from hanpane.linking.store import Identity

__all__ = ["Identity", "Linker"]
