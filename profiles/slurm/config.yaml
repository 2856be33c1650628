# snakemake report --profile profiles/slurm
# Needs `pip install ".[cluster]"`. Set `cluster: {gpus: 1}` in the config to ask for GPUs.
executor: slurm
jobs: 50
retries: 2 # Each retry asks for more memory and time.
latency-wait: 60
# default-resources:
#   slurm_account: my-account
#   slurm_partition: gpu
#
# On a cluster without accounting:
# slurm-no-account: true
# slurm-status-command: squeue
