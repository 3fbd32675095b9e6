# Mention2Vec (Stratos 2017) on CoNLL-2003, at the paper's sizes but for the word vectors. Make those first, as
# docs/mention2vec-paper.md says.
output_dir: runs/mention2vec
model_type: mention2vec
model:
  spacing_size: 4  # windows run across sentences, and this shows the model where each ends
  tag_scheme: BIOES
  dropout: 0.5
  word_dropout: 0.05
lexicon:
  word_vectors: runs/english-vectors-600.txt
  vector_length: 10
  max_words: 479000  # a few under the number of vectors, so that no word without one gets in
  frozen: true  # so that words which training never sees stay comparable with those that it does
noise:
  upper_case: 0.1  # headlines and tables of results are in capitals
rare_unknown: 0.1
window_words: 96
train:
  - paths: sources/conll2003/eng.train
    format: conll
    name: CoNLL-2003 English, training split
    credit: Tjong Kim Sang and De Meulder 2003, on news from the Reuters Corpus
    terms: For research; the text may not be redistributed.
validation:
  paths: sources/conll2003/eng.testa
  format: conll
  name: CoNLL-2003 English, development split
test:
  - {paths: sources/conll2003/eng.testb, format: conll, name: "CoNLL-2003 English, test split"}
precision: auto
store_as_fp16: true
card:
  title: Mention2Vec on CoNLL-2003
  widget: [President Lincoln spoke in Washington .]
  limits:
    - It learnt from news of 1996 that was already split into words, so put spaces around punctuation.
training:
  max_steps: 5000
  per_device_train_batch_size: 24
  learning_rate: 0.004
  adam_beta2: 0.98
  weight_decay: 0.05
  max_grad_norm: 0.25
  warmup_steps: 50
  lr_scheduler_type: linear
  metric_for_best_model: typed_f1
  eval_steps: 5000
  save_steps: 5000
  logging_steps: 200
  seed: 1
