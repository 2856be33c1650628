from loyallens.job import job
from loyallens.stages import pxr

with job(snakemake) as project:
    pxr.follow_up(project, snakemake.wildcards.audit)
