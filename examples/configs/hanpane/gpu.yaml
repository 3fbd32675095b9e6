# Not a recipe by itself: the paper's tagger and decoder sizes, with contextual string embeddings of 1024.
# Lay it over any of the five systems with the argument overlay=examples/configs/hanpane/gpu.yaml.
model:
  hidden_size: 200
  dropout: 0.5
  decoder_vocab_size: 20000
lexicon:
  max_words: 80000
language_models:
  forward: sources/pretrained/lm-1024-forward.safetensors
  backward: sources/pretrained/lm-1024-backward.safetensors
training:
  max_steps: 12000
  per_device_train_batch_size: 32
  learning_rate: 0.002
  warmup_steps: 400
  eval_steps: 1200
  save_steps: 1200
