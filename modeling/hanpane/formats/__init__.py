"""Files to documents and back. Each format's module, and the library under it, loads on first use."""

from hanpane.formats.catalogue import INPUT_FORMATS, OUTPUT_FORMATS, output_format_of
from hanpane.formats.reading import list_inputs, read_documents
from hanpane.formats.sources.atomic import atomic_write
from hanpane.formats.sources.overwriting import note_output, refuse_overwriting
from hanpane.formats.writing import open_output, write_documents, write_table

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "atomic_write",
    "list_inputs",
    "note_output",
    "open_output",
    "output_format_of",
    "read_documents",
    "refuse_overwriting",
    "write_documents",
    "write_table",
]
