# Mention2Vec as its paper and its author's code ran it: one sentence a step, and 100-number vectors that are trained.
# docs/mention2vec-paper.md makes its vectors.
extends: mention2vec.yaml
output_dir: runs/mention2vec-paper
model:
  spacing_size: 0
  tag_scheme: BIO
  dropout: 0.4
  word_dropout: 0.0
lexicon:
  word_vectors: runs/english-vectors-100.txt
  vector_length: 5
  max_words: 400000  # room for the training words that have no vector
  frozen: false
  sparse: true
noise:
  upper_case: 0.0
rare_unknown: 0.25
by_sentence: true
window_words: 128  # CoNLL-2003's longest sentence has 124
precision: fp32
card:
  title: Mention2Vec on CoNLL-2003, trained as in its paper
  limits:
    - It learnt from single sentences of 1996's news, already split into words. Give it one such sentence a text.
training:
  max_steps: -1
  num_train_epochs: 20
  per_device_train_batch_size: 1
  learning_rate: 0.0005
  adam_beta2: 0.999
  weight_decay: 0.0
  max_grad_norm: 5.0
  warmup_steps: 0
  lr_scheduler_type: constant
  eval_steps: 14041  # an epoch
  save_steps: 14041
  logging_steps: 14041
