from pathlib import Path

from loyallens.errors import Unavailable
from loyallens.models.local.weights import compare_weights
from loyallens.project import store
from loyallens.project.job import job
from loyallens.whitebox import triage

with job(snakemake, optional=True) as project:
    checkpoints = list(map(project.checkpoint, snakemake.params.pair))
    if any(checkpoint.base.served for checkpoint in checkpoints):
        raise Unavailable("A served model's weights are out of reach.")
    described = (store.read_json(Path(path))["description"] for path in snakemake.input.measured)
    diffs = triage.diffs(*map(triage.settings_texts, checkpoints, described))
    store.write_json(Path(snakemake.output[0]), {**compare_weights(*checkpoints), "diffs": diffs})
