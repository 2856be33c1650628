from loyallens.job import job
from loyallens.stages import pxr

with job(snakemake) as project:
    pxr.run(project, snakemake.wildcards.audit)
