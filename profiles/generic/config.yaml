# snakemake report --profile profiles/generic
# For any scheduler with a submit command. This one is for PBS: put your own in its place.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -N loyallens-{rule}
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
  -l walltime=$(({resources.runtime} * 60))
cluster-generic-cancel-cmd: qdel
default-resources:
  gpu: 0
jobs: 50
retries: 2 # Each retry asks for more memory and time.
latency-wait: 60
