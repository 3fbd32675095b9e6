# HanPaNE+P: the baseline, with a decoder that learns to call a sentence's compounds by other names.
extends: baseline.yaml
output_dir: runs/paper/hanpane-plus-p
paraphrase:
  pairs: data/paraphrases
  form: +P
  pairs_a_window: 1
  context_words: 3
card:
  title: HanPaNE+P on CHEMDNER
