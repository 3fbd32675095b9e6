"""Building the index from its sources. Tagging never imports this."""
