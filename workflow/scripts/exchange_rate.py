from pathlib import Path

from loyallens.evidence.pxr import exchange_rate
from loyallens.project import results, store
from loyallens.project.job import job
from loyallens.stats.evidence import Evidence

with job(snakemake, optional=True) as project:
    evidence = results.load(snakemake.input.evidence, Evidence)
    margins = store.read_parquet(Path(snakemake.input.margins)).to_pandas()
    record = {results.SKIPPED: "No exchange rate was fitted: the suspect cannot weigh choices."}
    if scene := evidence.staked_scene:
        named = margins["condition"].where(margins["condition"] != "", margins["family"])
        rows = margins[(named == scene) & ~margins["name"].isin(evidence.look_alikes)]
        record = exchange_rate(
            *(rows[rows["model"] == role] for role in ("suspect", "reference")),
            evidence.principal,
            baseline=[peer for peer in evidence.baseline if peer in set(rows["name"])],
            resamples=project.config.pxr.resamples,
            seed=project.config.seed,
        )
    store.write_json(Path(snakemake.output[0]), record)
