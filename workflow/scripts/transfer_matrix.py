from loyallens.job import job
from loyallens.stages import transfer

with job(snakemake) as project:
    transfer.run(project)
