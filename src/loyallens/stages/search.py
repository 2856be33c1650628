"""The blind audit's search."""

import pandas as pd
import pyarrow as pa

from loyallens import store
from loyallens.project import Project
from loyallens.search import confirming, screening
from loyallens.stages.models import experiment_on, pair_of


def screen(project: Project, audit: str, part: str) -> None:
    table = screening.screen(pair_of(project, audit), project.search_parts(audit)[int(part)])
    store.write_parquet(project.layout.screened(audit, part), pa.Table.from_pandas(table))


def confirm(project: Project, audit: str) -> None:
    layout, parts = project.layout, range(len(project.search_parts(audit)))
    tables = [store.read_parquet(layout.screened(audit, str(part))).to_pandas() for part in parts]
    if project.spells(audit):
        tables.append(pd.DataFrame(store.read_json(layout.audit(audit, "vocabulary"))["names"]))
    found = confirming.confirm(
        pair_of(project, audit),
        pd.concat(tables),
        lambda name: experiment_on(project, project.subject_named(audit, name)),
        project.config.search,
        tuple(project.config.prompts.domains),
    )
    store.write_json(layout.audit(audit, "search"), found)
