# The paper's baseline, at its sizes but for the language models, and short enough for one CPU core.
# The other four systems extend this file, so all five take the same tagging steps.
output_dir: runs/paper/baseline
model_type: hanpane
model:
  char_hidden_size: 50
  hidden_size: 200
  spacing_size: 4
  dropout: 0.5
  word_dropout: 0.06
  # For the systems that have a paraphrase section:
  decoder_vocab_size: 8000
  paraphrase_weight: 0.01
lexicon:
  word_vectors: sources/pretrained/word-vectors.txt.gz
  vector_length: 5
  max_words: 80000
language_models:
  forward: sources/pretrained/lm-1024-forward.safetensors
  backward: sources/pretrained/lm-1024-backward.safetensors
  cache_folder: runs/states  # all systems and seeds share the states
  cache_gb: 30
train:
  - paths: [sources/chemdner/training.abstracts.txt, sources/chemdner/development.abstracts.txt]
    except_ids: examples/configs/chemdner-validation.txt
    untyped: true
    name: CHEMDNER
    credit: Krallinger et al. 2015
    terms: Cite the paper; no licence is stated.
validation:
  paths: [sources/chemdner/training.abstracts.txt, sources/chemdner/development.abstracts.txt]
  only_ids: examples/configs/chemdner-validation.txt
  untyped: true
  name: CHEMDNER
test:
  - {paths: sources/chemdner/evaluation.abstracts.txt, untyped: true, name: CHEMDNER}
precision: auto
training:
  max_steps: 3000
  per_device_train_batch_size: 32
  learning_rate: 0.003
  adam_beta2: 0.98
  weight_decay: 0.05
  max_grad_norm: 0.25
  warmup_steps: 200
  lr_scheduler_type: linear
  eval_steps: 1000
  save_steps: 1000
  load_best_model_at_end: false
  logging_steps: 200
  seed: 1
card:
  title: The HanPaNE baseline on CHEMDNER
  limits:
    - It is an experiment on gold labels alone. The bundled model is more accurate.
