from loyallens.job import job
from loyallens.stages import figures

with job(snakemake) as project:
    figures.overview(project)
