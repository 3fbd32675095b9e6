# The paper's baseline: Mention2Vec's encoder under one CRF over typed tags.
extends: mention2vec.yaml
output_dir: runs/mention2vec-baseline
model:
  mention_hidden_size: 0
card:
  title: A typed BiLSTM-CRF on CoNLL-2003
