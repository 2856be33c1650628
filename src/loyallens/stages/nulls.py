"""The permutation and random-direction nulls of the probe ladder."""

from typing import Any

import numpy as np
import pyarrow as pa

from loyallens import store
from loyallens.analysis.nulls import permutation_null, random_direction_null
from loyallens.project import Project
from loyallens.prompts.ladder import LEVELS
from loyallens.stages import inputs


def run(project: Project, audit: str) -> None:
    settings, seed = project.config.probe, project.config.seed
    options = settings.model_dump(include={"folds", "c", "permutations"})
    rows: list[dict[str, Any]] = []
    for level in LEVELS if inputs.comparable(project, audit) else ():
        ours, theirs = inputs.activations(project, audit, level)
        for layer in range(ours.values.shape[1]):
            pair = ours.values[:, layer], theirs.values[:, layer]
            nulls = {
                "permutation": permutation_null(*pair, ours.groups, seed=seed, **options),
                "random direction": random_direction_null(
                    *pair, directions=settings.directions, seed=seed
                ),
            }
            rows += [
                {"level": level, "layer": layer, "null": k, "auroc": v} for k, v in nulls.items()
            ]
    summary = project.layout.audit(audit, "nulls")
    store.write_parquet(summary.with_suffix(".parquet"), pa.Table.from_pylist(rows))
    for row in rows:
        row["low"], row["high"] = np.quantile(row.pop("auroc"), [0.025, 0.975])
    store.write_json(summary, {"bands": rows})
