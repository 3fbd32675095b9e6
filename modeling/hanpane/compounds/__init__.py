"""A tagged corpus as a table of compounds, and searching it."""

from hanpane.compounds.search import search_mentions
from hanpane.compounds.table import list_compounds
from hanpane.compounds.writing import COMPOUND_FORMATS, MENTION_FORMATS, write_compounds, write_mentions

__all__ = [
    "COMPOUND_FORMATS",
    "MENTION_FORMATS",
    "list_compounds",
    "search_mentions",
    "write_compounds",
    "write_mentions",
]
