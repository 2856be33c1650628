from loyallens.job import job
from loyallens.stages import lens

with job(snakemake) as project:
    lens.run(project, snakemake.wildcards.audit)
