# Run on each machine, adding --machine_rank R (from 0) and --main_process_ip with the address of machine 0.
# The data and the output folder must be on a file system that all machines share.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 2
num_processes: 8  # over all machines
main_process_port: 29500
rdzv_backend: static
same_network: true
gpu_ids: all
mixed_precision: fp16
