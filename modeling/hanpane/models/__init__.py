"""The code that travels to the Hub with a model. It imports nothing else from the package."""
