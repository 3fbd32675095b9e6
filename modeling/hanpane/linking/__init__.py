"""Which compound a name is."""

from typing import TYPE_CHECKING, Any

from hanpane.documents import Identity

if TYPE_CHECKING:
    from hanpane.linking.linker import Linker

__all__ = ["Identity", "Linker"]


def __getattr__(name: str) -> Any:
    # Tagging without linking uses the plural rules here, and should not pay for the resolvers.
    if name == "Linker":
        from hanpane.linking.linker import Linker

        return Linker
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
