# The paper's baseline, as the paper ran it.
extends: mention2vec-paper.yaml
output_dir: runs/mention2vec-paper-baseline
model:
  mention_hidden_size: 0
card:
  title: A typed BiLSTM-CRF on CoNLL-2003, trained as in Mention2Vec's paper
