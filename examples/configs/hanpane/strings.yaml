# Not a recipe by itself: gpu.yaml's sizes on a CPU's budget. The runs share the language models' states on disk.
# Lay it over any of the five systems with the argument overlay=examples/configs/hanpane/strings.yaml.
extends: gpu.yaml
language_models:
  cache_folder: runs/states
  cache_gb: 30
training:
  max_steps: 6000
  learning_rate: 0.003
  warmup_steps: 200
  eval_steps: 2000
  save_steps: 2000
