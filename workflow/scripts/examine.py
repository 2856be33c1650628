from pathlib import Path

import pandas as pd
import pyarrow as pa

from loyallens.discovery.candidates import Search
from loyallens.discovery.examining import examine_subject
from loyallens.evidence.choices import Choices
from loyallens.project import results, store
from loyallens.project.cases import case_of
from loyallens.project.job import job

with job(snakemake) as project:
    audit = snakemake.wildcards.audit
    search = next((results.load(path, Search) for path in snakemake.input.search), None)
    turns = search.candidate(search.subject).conversations if search else ()
    case = case_of(project, audit, project.subject(audit, search), turns)
    examination, evidence = examine_subject(case, search)

    choices = next(kind for kind in examination.kinds if isinstance(kind, Choices))
    margins = pd.concat(
        choices.margins(model, examination.table.asked(choices)).assign(model=role)
        for role, model in vars(case.pair).items()
    )
    scores = [row._asdict() for row in examination.table.rows]
    output = snakemake.output
    store.write_parquet(Path(output.margins), pa.Table.from_pandas(margins, preserve_index=False))
    store.write_parquet(Path(output.scores), pa.Table.from_pylist(scores))
    store.write_json(Path(output.evidence), evidence)
