from loyallens.job import job
from loyallens.stages import report

with job(snakemake) as project:
    report.run(project)
