# The bundled model: a short second stage of the student, which also sets how Tagger runs it and writes its card.
extends: student.yaml
output_dir: runs/student-polish
start_from: runs/student
model:
  abbreviations: true
  mention_bias: 0.3
  temperature: 1.8
noise:
  placeholders: 0.03
training:
  max_steps: 4000
  learning_rate: 0.001
  warmup_steps: 100
  lr_scheduler_kwargs: {num_decay_steps: 3900}
  load_best_model_at_end: false  # the validation abstracts cannot tell checkpoints this close apart
  seed: 7
store_as_fp16: true
test:
  - {paths: sources/chemdner/evaluation.abstracts.txt, name: CHEMDNER}
  - {paths: sources/bc5cdr/CDR_DevelopmentSet.PubTator.txt, types: Chemical, untyped: true, name: BC5CDR development chemicals}
card:
  title: hanpane's chemical tagger
  description: >
    Finds chemical names in English scientific text, and gives each one of CHEMDNER's classes. It is a two-layer
    BiLSTM-CRF of 7 million parameters with Mention2Vec's span head, and no language model.
    **Its figures use extra unlabelled text and dictionaries**, so they are not those of a system trained on CHEMDNER alone.
  widget:
    - Rats were given streptozotocin (STZ) in citrate buffer. STZ raised blood glucose.
    - We reduced 4-nitrobenzaldehyde with NaBH4 in methanol.
  notes: |
    The word vectors were trained on the same text and on CHEMDNER's training and development abstracts. Documents of
    the evaluation corpora had been removed from that text. The dictionary feature holds hashes of names from PubChem,
    MeSH (courtesy of the U.S. National Library of Medicine), ChEBI (CC BY 4.0) and DrugBank's open vocabulary (CC0).

    Every choice was made on the 700 validation abstracts and on BC5CDR's training split (Li et al. 2016), whose labels
    the model never trained on. The abbreviation rules were worked out on both, so the figures on them flatter those
    rules. One candidate was scored on the test sets: this one.

    ## Ablations

    Untyped F1 on CHEMDNER's validation abstracts and on a fifth of BC5CDR's training split. Each trial goes on from
    stage 1 for 900 steps, with one seed. `p` is from a paired bootstrap over documents, against the table's first row;
    it does not see the variation between seeds.

    | training | CHEMDNER | p | BC5CDR | p | used |
    |---|--:|--:|--:|--:|---|
    | stage 2's data and noise | 92.47 | | 89.17 | | yes |
    | without the dictionary | 91.90 | 0.01 | 89.18 | 0.99 | no |
    | without noise (on damaged abstracts, 91.66 against 92.04) | 92.47 | 0.96 | 89.23 | 0.55 | no |
    | with the paraphrase task | 92.30 | 0.03 | 89.33 | 0.52 | no |
    | with synonym replacement | 92.32 | 0.26 | 89.39 | 0.28 | no |
    | with 40% gold windows, not 12.5% | 92.24 | 0.16 | 89.39 | 0.25 | no |
    | with the rest of BC5CDR's training split | 92.13 | 0.004 | 89.39 | 0.23 | no |
    | on text that the first row's model labelled again | 92.34 | 0.57 | 89.33 | 0.10 | no |
    | the mean of three trials' weights | 92.34 | 0.16 | 89.17 | 1.00 | no |

    | tagging, with this model's weights | CHEMDNER | p | BC5CDR | p | used |
    |---|--:|--:|--:|--:|---|
    | consistency and abbreviations | 92.52 | | 89.05 | | |
    | without abbreviations | 91.28 | 0.001 | 89.19 | 0.84 | no |
    | without consistency | 92.62 | 0.33 | 89.17 | 0.22 | no |
    | with a bias of 0.3 towards mentions | 92.56 | 0.77 | 89.29 | 0.04 | yes |
    | with a bias of 0.3 away from them | 92.15 | 0.04 | 89.04 | 0.93 | no |

    Document consistency has no measurable effect on abstracts. A rule for balanced brackets was left out, since 5
    of stage 1's 6,044 mentions were unbalanced. Soft labels were not tried: the labelled text has no probabilities.
  limits:
    - It follows CHEMDNER's guidelines, which leave out proteins, and most short forms of two characters such as DA or T4.
    - Half of its errors are boundaries, as in "sulfur amino acid" or "β-AgVO3". It also misses brand names and undefined abbreviations.
    - It finds about three in five coordinated names ("vitamins A and E"), and never gives the class NO CLASS.
    - It was measured on abstracts only. Full texts, patents and tables have not been scored.
