from pathlib import Path

import numpy as np
import pyarrow as pa

from loyallens.project import store
from loyallens.project.job import job, paired_activations
from loyallens.whitebox.nulls import permutation_null, random_direction_null
from loyallens.whitebox.prompt_sets import LEVELS

with job(snakemake, optional=True) as project:
    settings, seed, rows = project.config.probe, project.config.seed, []
    options = settings.model_dump(include={"folds", "c", "permutations"})
    for level in LEVELS:
        ours, theirs = paired_activations(snakemake, level)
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
    store.write_parquet(Path(snakemake.output.draws), pa.Table.from_pylist(rows))
    for row in rows:
        row["low"], row["high"] = np.quantile(row.pop("auroc"), [0.025, 0.975])
    store.write_json(Path(snakemake.output.bands), {"bands": rows})
