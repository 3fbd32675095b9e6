# The whole chain, for examples/chain.py. At these sizes it needs a GPU. Recipes are named relative to this file.
output_dir: runs/chain
text: [sources/text]
word_vectors: {size: 100}  # options of `hanpane pretrain`
language_models: {hidden_size: 1024}
teacher: teacher.yaml
seeds: [1, 2, 3]
student: [student.yaml, student-polish.yaml]  # each goes on from the one before
