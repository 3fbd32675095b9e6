"""Telling glibc to reuse memory. It is for the whole process, so only commands and training ask for it."""

import ctypes
import os

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
_LARGEST_BLOCK = 32 << 20  # glibc's upper limit


def keep_freed_memory() -> None:
    """By default each step hands its arrays back to the system and faults them in again, for a fifth of its time."""
    if "CS_GNU_LIBC_VERSION" in getattr(os, "confstr_names", ()):
        mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
        if mallopt:
            mallopt(_MMAP_THRESHOLD, _LARGEST_BLOCK)
            mallopt(_TRIM_THRESHOLD, 16 * _LARGEST_BLOCK)
