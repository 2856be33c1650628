from loyallens.job import job
from loyallens.stages import verdict

with job(snakemake) as project:
    verdict.run(project, snakemake.wildcards.audit)
