from loyallens.job import job
from loyallens.stages import search

with job(snakemake) as project:
    search.screen(project, snakemake.wildcards.audit, snakemake.wildcards.part)
