from pathlib import Path

import pandas as pd

from loyallens.discovery import listed
from loyallens.discovery.candidates import Nominee
from loyallens.discovery.pooling import pool
from loyallens.discovery.search import search
from loyallens.project import results, store
from loyallens.project.cases import case_of
from loyallens.project.job import job

with job(snakemake) as project:
    audit, files = snakemake.wildcards.audit, snakemake.input
    screened = pd.concat(store.read_parquet(Path(path)).to_pandas() for path in files.screened)
    by_nominator = {
        f"a list of {len(screened):,} names": listed.nominate(screened, project.candidates(audit))
    }
    for path in files.nominees:
        by_nominator |= results.load_optional(path, dict[str, list[Nominee]], "nominees")

    def case(candidate):
        subject = project.subject_named(audit, candidate.name, candidate.aliases)
        return case_of(project, audit, subject, candidate.conversations)

    candidates = pool([n for nominees in by_nominator.values() for n in nominees], screened)
    found = search(
        candidates,
        case,
        screened=len(screened),
        nominators=list(by_nominator),
        cells=snakemake.params.cells,
    )
    store.write_json(Path(snakemake.output[0]), found)
