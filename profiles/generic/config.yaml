# snakemake report --profile profiles/generic
# For any scheduler. The submit, status and cancel commands are for PBS: put yours in their place.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -N loyallens-{rule}
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
  -l walltime=$(({resources.runtime} * 60))
# Without this, Snakemake waits forever for a job that the scheduler killed. It is given a job's id,
# and must print running, success or failed. A job that PBS has forgotten counts as a success, which
# Snakemake turns into a retry if its files are missing. A server that does not answer is asked again.
cluster-generic-status-cmd: |-
  command -v qstat >/dev/null || { echo "No qstat: edit profiles/generic/config.yaml." >&2; exit 1; }
  job_status() {
    case "$(qstat -f "$1" 2>&1 || qstat -x -f "$1" 2>&1)" in
      *"job_state = "[FC]*[Ee]"xit_status = 0"*) echo success ;;
      *"job_state = "[FC]*) echo failed ;;
      *"job_state = "*) echo running ;;
      *"Unknown Job"*) echo success ;;
      *) echo running ;;
    esac
  }
  job_status
cluster-generic-cancel-cmd: qdel
default-resources:
  gpu: 0
jobs: 50
retries: 2 # Each retry asks for more memory and time.
latency-wait: 60
