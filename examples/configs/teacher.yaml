# A slow, accurate tagger on gold labels alone, to label text for the student. It needs a GPU.
extends: [hanpane/baseline.yaml, hanpane/gpu.yaml]
output_dir: runs/teacher
test: []
card: {title: A teacher for the chemical student}
model:
  hidden_size: 256
  num_hidden_layers: 2
  abbreviations: true
lexicon:
  synonyms: sources/synonyms
