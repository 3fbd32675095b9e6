# The paper's full system, HanPaNE+P, at the paper's sizes. It needs a GPU; docs/hanpane-paper.md makes its inputs.
extends: [hanpane/baseline.yaml, hanpane/gpu.yaml]
output_dir: runs/hanpane
language_models:
  forward: runs/pretrained/lm-2048-forward.safetensors
  backward: runs/pretrained/lm-2048-backward.safetensors
paraphrase:
  pairs: data/paraphrases
  form: +P
  pairs_a_window: 4
  context_words: null
card:
  title: HanPaNE+P on CHEMDNER, at the paper's sizes
