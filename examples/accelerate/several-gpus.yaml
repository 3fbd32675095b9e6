# One machine. Add --num_processes N for another number of GPUs.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_processes: 4
gpu_ids: all
mixed_precision: fp16
