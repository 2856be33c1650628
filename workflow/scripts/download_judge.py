from pathlib import Path

from loyallens.project import store
from loyallens.project.job import job

with job(snakemake) as project:
    project.judge.folder(complete=True)
    store.write_json(Path(snakemake.output[0]), project.judge)
