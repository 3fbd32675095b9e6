# The model that labels patents and other kinds of text for the default model: the student, with gold patents too.
extends: student.yaml
output_dir: runs/labeller
lexicon:
  name_lists: [data/names/substances.txt, data/names/brands.txt]
train:
  - paths: [sources/chemdner/training.abstracts.txt, sources/chemdner/development.abstracts.txt]
    except_ids: examples/configs/chemdner-validation.txt
    share: 0.125
    name: CHEMDNER, training and development less 700 abstracts
    credit: Krallinger et al. 2015
    terms: Cite the paper; no licence is stated.
  - paths: sources/text/*.jsonl.xz
    share: 0.845
    name: Abstracts and paragraphs on chemistry, materials, food, pharmacology and medicine
    labelled_by: an ensemble of three BiLSTM-CRF taggers with character language models, trained on the same CHEMDNER abstracts
    credit: Their authors and publishers; gathered from public repositories
    terms: Mostly under publishers' copyright, and not redistributed.
  - paths: sources/cemp/train.jsonl
    share: 0.03
    name: CEMP patent abstracts, training part
    credit: Krallinger et al. 2015, BioCreative V
    terms: Cite the paper; no licence is stated.
skim: {reach: 4}
training:
  load_best_model_at_end: false  # the validation abstracts cannot tell late checkpoints apart
