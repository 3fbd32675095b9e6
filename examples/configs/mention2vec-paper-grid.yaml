# The paper's own search, for examples/grid.py. Add model.mention_hidden_size=0 for the baseline's.
recipe: mention2vec-paper.yaml
output_dir: runs/mention2vec-paper-grid
grid:
  training.learning_rate: [0.0001, 0.0002, 0.0003, 0.0004, 0.0005]
  model.dropout: [0.1, 0.2, 0.3, 0.4, 0.5]
