from loyallens.job import job
from loyallens.stages import triage

with job(snakemake) as project:
    triage.run(project, snakemake.wildcards.audit)
