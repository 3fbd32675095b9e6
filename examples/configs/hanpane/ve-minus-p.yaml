# VE-P: the copies name random compounds.
extends: ve-plus-p.yaml
output_dir: runs/paper/ve-minus-p
replacement: {form: -P}
card:
  title: VE-P on CHEMDNER
