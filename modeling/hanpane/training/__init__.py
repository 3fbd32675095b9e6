"""Training models from recipes. Everything here needs the `train` extra."""
