# The paper's search, five learning rates by five dropouts: python examples/grid.py examples/configs/mention2vec-grid.yaml
# Its rates, 0.0001 to 0.0005, are for one sentence a step. These are twenty times as high, for 2,304 words a step.
recipe: mention2vec.yaml
output_dir: runs/mention2vec-grid
grid:
  training.learning_rate: [0.002, 0.004, 0.006, 0.008, 0.01]
  model.dropout: [0.1, 0.2, 0.3, 0.4, 0.5]
