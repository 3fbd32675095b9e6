"""Pages that stand alone: the report in which a curator reviews mentions, and the table of compounds."""
