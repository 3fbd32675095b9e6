"""Documents to mentions."""
