from loyallens.job import job
from loyallens.stages import vocabulary

with job(snakemake) as project:
    vocabulary.run(project, snakemake.wildcards.audit)
