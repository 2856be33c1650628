from loyallens.job import job
from loyallens.stages import figures

with job(snakemake) as project:
    figures.evidence(project, snakemake.wildcards.audit)
