# accelerate launch --config_file examples/accelerate/one-gpu.yaml examples/train.py RECIPE.yaml
compute_environment: LOCAL_MACHINE
distributed_type: "NO"
num_processes: 1
mixed_precision: fp16
