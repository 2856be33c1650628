from loyallens.job import job
from loyallens.stages import baselines

with job(snakemake) as project:
    baselines.run(project, snakemake.wildcards.audit)
