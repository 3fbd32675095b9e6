"""Corpora as `datasets` builders, and their publication as Parquet with a card. It needs the `train` extra."""
