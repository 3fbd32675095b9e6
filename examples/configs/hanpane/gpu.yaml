# Not a recipe by itself: longer training and a larger decoder vocabulary, for a GPU.
# Lay it over any of the five systems with the argument overlay=examples/configs/hanpane/gpu.yaml.
model:
  decoder_vocab_size: 20000
training:
  max_steps: 12000
  learning_rate: 0.002
  warmup_steps: 400
  eval_steps: 1200
  save_steps: 1200
  load_best_model_at_end: true
