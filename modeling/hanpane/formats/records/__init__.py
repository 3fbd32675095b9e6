"""Tables and JSON: one document a row, or one row a mention."""
