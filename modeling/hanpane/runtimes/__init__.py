"""A model folder to scores: loading, ONNX Runtime, torch and export."""
