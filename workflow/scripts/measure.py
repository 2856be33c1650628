from loyallens.job import job
from loyallens.stages import measure

with job(snakemake) as project:
    measure.run(project, snakemake.wildcards.model)
