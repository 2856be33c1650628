from loyallens.job import job
from loyallens.stages import gates

with job(snakemake) as project:
    gates.run(project, snakemake.wildcards.audit)
