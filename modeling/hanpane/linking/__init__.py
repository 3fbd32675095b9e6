"""The synonym index, and the identifiers that it gives to mentions."""
