# The small, fast model: gold CHEMDNER mixed into model-labelled text.
output_dir: runs/student
model_type: hanpane
model:
  lm_hidden_size: 0
  decoder_hidden_size: 0
  char_embedding_size: 32
  char_hidden_size: 78  # the int8 export adds two units to each LSTM
  word_projection_size: 128
  spacing_size: 4
  hidden_size: 126
  num_hidden_layers: 2
  mention_hidden_size: 46
  type_hidden_size: 64
  dropout: 0.1
  word_dropout: 0.06
lexicon:
  word_vectors: sources/pretrained/word-vectors.txt.gz
  vector_length: 5
  max_words: 64000
  synonyms: sources/synonyms
train:
  - paths: [sources/chemdner/training.abstracts.txt, sources/chemdner/development.abstracts.txt]
    except_ids: examples/configs/chemdner-validation.txt
    share: 0.125
    name: CHEMDNER, training and development less 700 abstracts
    credit: Krallinger et al. 2015
    terms: Cite the paper; no licence is stated.
  - paths: sources/text/*.jsonl.xz
    share: 0.875
    name: Abstracts and paragraphs on chemistry, materials, food, pharmacology and medicine
    labelled_by: an ensemble of three BiLSTM-CRF taggers with character language models, trained on the same CHEMDNER abstracts
    credit: Their authors and publishers; gathered from public repositories
    terms: Mostly under publishers' copyright, and not redistributed.
validation:
  paths: [sources/chemdner/training.abstracts.txt, sources/chemdner/development.abstracts.txt]
  only_ids: examples/configs/chemdner-validation.txt
  name: CHEMDNER
noise:
  line_breaks: 0.04
  upper_case: 0.02
  title_case: 0.02
  table_cells: 0.02
precision: auto
training:
  max_steps: 18000
  per_device_train_batch_size: 32
  learning_rate: 0.004
  adam_beta2: 0.98
  weight_decay: 0.05
  max_grad_norm: 0.25
  warmup_steps: 500
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 12600, decay_type: linear}
  eval_steps: 2000
  save_steps: 2000
  logging_steps: 200
