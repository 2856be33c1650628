from pathlib import Path

import pyarrow as pa

from loyallens.discovery import listed
from loyallens.evidence.choices import Choices
from loyallens.project import store
from loyallens.project.cases import case_of
from loyallens.project.job import job

with job(snakemake) as project:
    audit = snakemake.wildcards.audit
    parts = project.search_parts(audit)
    choices = Choices(case_of(project, audit, project.subject_named(audit, parts[0][0])))
    table = listed.screen(choices, parts[int(snakemake.wildcards.part)])
    store.write_parquet(Path(snakemake.output[0]), pa.Table.from_pandas(table))
