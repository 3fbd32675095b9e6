# A short second stage of the student, which also sets how Tagger runs it.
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
