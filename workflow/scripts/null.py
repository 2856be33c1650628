from loyallens.job import job
from loyallens.stages import nulls

with job(snakemake) as project:
    nulls.run(project, snakemake.wildcards.audit)
