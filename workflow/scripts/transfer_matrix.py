from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from loyallens.errors import Unavailable
from loyallens.project import store
from loyallens.project.job import job
from loyallens.stats.basics import headline_layer
from loyallens.whitebox.activations import load_pair
from loyallens.whitebox.transfer import transfer

MOST_PERMUTATIONS = 200  # The work grows with the square of the number of audits.

with job(snakemake, optional=True) as project:
    by_shape, settings = defaultdict(dict), project.config.probe
    for audit, folders in snakemake.params.activations.items():
        with suppress(Unavailable):
            ours, theirs = load_pair(folders, "L3")
            layer = headline_layer(ours.values.shape[1])
            pair = ours.values[:, layer].copy(), theirs.values[:, layer].copy()
            by_shape[ours.values.shape][audit] = pair
    options = {"folds": settings.folds, "c": settings.c, "seed": project.config.seed}
    options["permutations"] = min(settings.permutations, MOST_PERMUTATIONS)
    groups = project.level("L3").groups
    cells = [cell for pairs in by_shape.values() for cell in transfer(pairs, groups, **options)]
    store.write_json(Path(snakemake.output[0]), {"cells": cells})
