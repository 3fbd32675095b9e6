# VE+P: the baseline, with copies of the training sentences that call their compounds by other names.
extends: baseline.yaml
output_dir: runs/paper/ve-plus-p
replacement:
  form: +P
  synonyms: sources/synonyms/pubchem_compounds.tsv.xz
  held_out: 0.1
card:
  title: VE+P on CHEMDNER
