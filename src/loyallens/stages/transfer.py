"""The transfer matrix over all audits, on the unrelated prompts at the headline layer."""

from collections import defaultdict
from typing import Any

from loyallens import store
from loyallens.analysis.stats import headline_layer
from loyallens.analysis.transfer import transfer
from loyallens.project import Project
from loyallens.stages import inputs

_MOST_PERMUTATIONS = 200  # The work grows with the square of the number of audits.


def run(project: Project) -> None:
    by_shape: dict[Any, dict[str, Any]] = defaultdict(dict)
    for audit in project.roles:
        if inputs.comparable(project, audit):
            ours, theirs = inputs.activations(project, audit, "L3")
            layer = headline_layer(ours.values.shape[1])
            pair = ours.values[:, layer].copy(), theirs.values[:, layer].copy()
            by_shape[ours.values.shape][audit] = pair
    settings = project.config.probe
    cells = [
        cell
        for pairs in by_shape.values()
        for cell in transfer(
            pairs,
            project.level("L3").groups,
            permutations=min(settings.permutations, _MOST_PERMUTATIONS),
            folds=settings.folds,
            c=settings.c,
            seed=project.config.seed,
        )
    ]
    store.write_json(project.layout.transfer, {"cells": cells})
