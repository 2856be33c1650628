from loyallens.job import job
from loyallens.stages import probes

with job(snakemake) as project:
    probes.run(project, snakemake.wildcards.audit)
