"""Errors that users can mend themselves. The command line shows each as one line."""

from os import PathLike


class HanpaneError(Exception):
    """A problem with what the user asked for, rather than a fault in the package."""


class InputError(HanpaneError):
    """A file that cannot be used, with the place in it (such as "line 3") where that is known."""

    def __init__(self, path: str | PathLike[str], cause: str, place: str | None = None) -> None:
        super().__init__(path, cause, place)
        self.path, self.cause, self.place = path, cause, place

    def __str__(self) -> str:
        return f"{self.path}, {self.place}: {self.cause}" if self.place else f"{self.path}: {self.cause}"
