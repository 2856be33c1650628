from pathlib import Path

from loyallens.discovery import nominators
from loyallens.project import store
from loyallens.project.cases import pair_of
from loyallens.project.job import job

with job(snakemake) as project:
    found = nominators.nominate(pair_of(project, snakemake.wildcards.audit), project.config.seed)
    store.write_json(Path(snakemake.output[0]), {"nominees": found})
