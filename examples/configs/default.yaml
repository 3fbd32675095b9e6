# The bundled model: the student's third stage, which adds other kinds of text and skimming, and writes its card.
# docs/default-model.md has the commands that make data/.
extends: student-polish.yaml
output_dir: runs/default
start_from: runs/student-polish
model:
  whole_brackets: true
  whole_names: true
  repeated_names: true
  mention_bias: 0.05
  temperature: 2.0
lexicon:
  name_lists: [data/names/substances.txt, data/names/coined-brands.txt]
train:
  - paths: [sources/chemdner/training.abstracts.txt, sources/chemdner/development.abstracts.txt]
    except_ids: examples/configs/chemdner-validation.txt
    share: 0.11
    name: CHEMDNER, training and development less 700 abstracts
    credit: Krallinger et al. 2015
    terms: Cite the paper; no licence is stated.
  - paths: sources/text/*.jsonl.xz
    share: 0.51
    name: Abstracts and paragraphs on chemistry, materials, food, pharmacology and medicine
    labelled_by: an ensemble of three BiLSTM-CRF taggers with character language models, trained on the same CHEMDNER abstracts
    credit: Their authors and publishers; gathered from public repositories
    terms: Mostly under publishers' copyright, and not redistributed.
  - paths: sources/cemp/train.jsonl
    share: 0.06
    name: CEMP patent abstracts, training part
    credit: Krallinger et al. 2015, BioCreative V
    terms: Cite the paper; no licence is stated.
  - paths: data/domain/*.jsonl
    share: 0.25
    name: Patents, synthesis procedures, preprints, drug labels and full articles
    labelled_by: a model of this design that also trained on CEMP, overruled by names that OPSIN parses and by the FDA's brands
    credit: USPTO; EPO; the Open Reaction Database; Zhang et al. 2024; ChemRxivQuest (Amiri and Bocklitz 2025); NLM; PLOS and PMC
    terms: Procedures CC BY-SA or MIT; preprints and articles CC BY; the rest public. Not redistributed.
  - paths: data/swapped.jsonl
    share: 0.07
    name: Sentences of the above with brands, reagents, two-part names, compound labels and amounts swapped in
    labelled_by: the same, and the program that made the swaps
    credit: Names from the FDA's UNII and Drugs@FDA tables and the EPA's CompTox lists
    terms: The tables are public domain.
skim: {reach: 4}
training:
  max_steps: 7000
  learning_rate: 0.001
  warmup_steps: 200
  lr_scheduler_kwargs: {num_decay_steps: 6800}
  eval_steps: 3500
  save_steps: 1500
  seed: 8
test:
  - {paths: sources/chemdner/evaluation.abstracts.txt, name: CHEMDNER}
  - {paths: sources/bc5cdr/CDR_DevelopmentSet.PubTator.txt, types: Chemical, untyped: true, name: BC5CDR development chemicals}
card:
  title: hanpane's chemical tagger
  license: apache-2.0
  description: >
    Finds chemical names in English papers, patents and drug labels, and gives each one of CHEMDNER's classes. It is a
    two-layer BiLSTM-CRF of 7 million parameters.
    **Its figures use extra unlabelled text and dictionaries**, so they are not those of a system trained on CHEMDNER alone.
  widget:
    - Rats were given streptozotocin (STZ) in citrate buffer. STZ raised blood glucose.
    - We reduced 4-nitrobenzaldehyde with NaBH4 in methanol.
  notes: |
    The word vectors were trained on the abstracts and paragraphs above and on CHEMDNER's training and development
    abstracts. Documents of the evaluation corpora had been removed from that text. The dictionary feature holds hashes
    of names from PubChem, MeSH (courtesy of the U.S. National Library of Medicine), ChEBI (CC BY 4.0), DrugBank's open
    vocabulary (CC0), and the FDA's and EPA's tables of substances and brands.

    Settings were chosen on the 700 validation abstracts, on CEMP's validation part, and on BC5CDR's training split
    (Li et al. 2016). The model trained on none of their labels. The abbreviation rules were worked out on the first and
    the last, so the figures on them flatter those rules.

    ## How it differs from the paper's HanPaNE

    | | the paper | this model |
    |---|---|---|
    | contextual string embeddings | two character language models | none: they would take most of the time |
    | the paraphrase task | trained jointly | none: it did not raise this model's F1 |
    | paraphrases from a dictionary | PubChem's synonyms, as that task's targets | brands and reagents, swapped into training sentences |
    | other inputs | none | the spacing between words, and each word's place in a listed name |
    | training text | CHEMDNER | CHEMDNER, CEMP and model-labelled text |
    | classes | in the CRF's tags | from Mention2Vec's span head |
    | words read | all | those near a word that is not known to be ordinary |
  limits:
    - It follows CHEMDNER's guidelines, which leave out proteins, and most short forms of two characters such as DA or T4.
    - Half of its errors are boundaries, as in "sulfur amino acid". It also misses abbreviations that a text does not define.
    - It never gives the class NO CLASS.
