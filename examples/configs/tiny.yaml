# A few seconds of training on a dozen made-up, model-labelled sentences, to check a set-up.
output_dir: runs/tiny
model_type: mention2vec
model:
  hidden_size: 16
  mention_hidden_size: 8
train:
  - paths: examples/notes.jsonl
    name: Example notes
    labelled_by: a language model
hold_out: 0.25
window_words: 16
training:
  max_steps: 20
  per_device_train_batch_size: 4
  learning_rate: 0.02
  eval_steps: 10
  save_steps: 10
