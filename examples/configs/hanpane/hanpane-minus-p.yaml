# HanPaNE-P: the decoder's targets name random compounds.
extends: hanpane-plus-p.yaml
output_dir: runs/paper/hanpane-minus-p
paraphrase: {form: -P}
card:
  title: HanPaNE-P on CHEMDNER
