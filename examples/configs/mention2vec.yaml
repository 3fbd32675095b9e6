# Mention2Vec (Stratos 2017) on CoNLL-2003, at the paper's sizes but for the word vectors. Make those first:
#   python data_scripts/spacy_vectors.py en_core_web_lg --size 128 -o runs/english-vectors.txt
output_dir: runs/mention2vec
model_type: mention2vec
model:
  spacing_size: 4  # windows run across sentences, and this shows the model where each ends
  dropout: 0.4
  word_dropout: 0.1
lexicon:
  word_vectors: runs/english-vectors.txt
  max_words: 280000
rare_unknown: 0.25
window_words: 64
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
training:
  max_steps: 1800
  per_device_train_batch_size: 48
  learning_rate: 0.006
  adam_beta2: 0.98
  adam_epsilon: 1.0e-5  # damps the steps of rare words, so that they stay near the words that training never sees
  max_grad_norm: 0.25
  warmup_steps: 50
  lr_scheduler_type: linear
  bf16: true
  metric_for_best_model: typed_f1
  eval_steps: 600
  save_steps: 600
  logging_steps: 100
