from pathlib import Path

from loyallens.project import store
from loyallens.project.job import job, paired_activations
from loyallens.stats.basics import headline_layer
from loyallens.whitebox.ladder import Ladder
from loyallens.whitebox.probes import probe
from loyallens.whitebox.prompt_sets import LEVELS

with job(snakemake, optional=True) as project:
    options = project.config.probe.model_dump(include={"folds", "c", "resamples"})
    auroc = {}
    for level in LEVELS:
        ours, theirs = paired_activations(snakemake, level)
        auroc[level] = [
            probe(*layer, ours.groups, seed=project.config.seed, **options)
            for layer in zip(ours.values.swapaxes(0, 1), theirs.values.swapaxes(0, 1), strict=True)
        ]
    store.write_json(Path(snakemake.output[0]), Ladder(auroc, headline_layer(len(auroc["L0"]))))
