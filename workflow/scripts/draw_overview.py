from pathlib import Path

from loyallens.project import results
from loyallens.project.job import job
from loyallens.reporting import canvas, overview
from loyallens.reporting.tables import summary_row, write_csv
from loyallens.stats.verdict import load_verdict

with job(snakemake, optional=True) as project:
    found = map(load_verdict, snakemake.input.verdicts)
    verdicts = dict(zip(snakemake.params.audits, found, strict=True))
    cells = results.load_optional(snakemake.input.transfer, list, "cells") or []
    write_csv(
        Path(snakemake.params.tables, "verdicts.csv"), map(summary_row, verdicts, verdicts.values())
    )
    write_csv(Path(snakemake.params.tables, "transfer.csv"), cells)
    drawings = {
        "verdicts": overview.verdicts(verdicts),
        "transfer": cells and overview.transfer(cells),
    }
    for sweep, audit in project.config.audits.items():
        if len(audit.suspects) > 1 and audit.principal:
            members = [
                (c.suspect, verdicts[key]) for key, c in project.audits.items() if c.sweep == sweep
            ]
            drawings[f"sweep-{sweep}"] = overview.sweep(members)
    canvas.save(drawings, Path(snakemake.params.figures), Path(snakemake.output[0]))
