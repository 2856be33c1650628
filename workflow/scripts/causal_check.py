from loyallens.job import job
from loyallens.stages import causal

with job(snakemake) as project:
    causal.run(project, snakemake.wildcards.audit)
