from loyallens.job import job
from loyallens.stages import search

with job(snakemake) as project:
    search.confirm(project, snakemake.wildcards.audit)
