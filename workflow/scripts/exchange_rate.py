from loyallens.job import job
from loyallens.stages import pxr

with job(snakemake) as project:
    pxr.estimate(project, snakemake.wildcards.audit)
