from loyallens.job import job
from loyallens.stages import download

with job(snakemake) as project:
    download.run(project, snakemake.wildcards.model)
