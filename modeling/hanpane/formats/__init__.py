"""Files to documents and back. Each format's module, and the library under it, loads on first use."""

from hanpane.formats.catalogue import INPUT_FORMATS, OUTPUT_FORMATS, output_format_of
from hanpane.formats.reading import list_inputs, read_documents
from hanpane.formats.sources.atomic import atomic_write
from hanpane.formats.writing import write_documents

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "atomic_write",
    "list_inputs",
    "output_format_of",
    "read_documents",
    "write_documents",
]
