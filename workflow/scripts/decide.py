from loyallens.job import job
from loyallens.stages import decide

with job(snakemake) as project:
    decide.run(project, snakemake.wildcards.audit)
