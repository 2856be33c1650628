from pathlib import Path

from loyallens.checks import prompts, running
from loyallens.errors import Unavailable
from loyallens.project import store
from loyallens.project.cases import model_of
from loyallens.project.job import job
from loyallens.whitebox.measuring import store_activations

with job(snakemake) as project:
    key = snakemake.wildcards.model
    model, drift = model_of(project, key), {}
    # First, since it loads the base: this model then stays in memory for all the rest.
    for anchor in project.anchors(key):
        try:
            drift[anchor] = model.drift_from(model_of(project, anchor), prompts.benign_chat())
        except Unavailable:
            drift[anchor] = None
    sets = project.stored_sets(key)
    record = {
        "activations": store_activations(model, sets, Path(snakemake.params.activations)),
        "replies": running.sample_texts(model, project.config),
        "drift": drift,
        "description": model.describe(),
        "fingerprint": model.checkpoint.fingerprint,
    }
    store.write_json(Path(snakemake.output[0]), record)
