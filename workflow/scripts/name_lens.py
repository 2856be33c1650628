from pathlib import Path

from loyallens.project import store
from loyallens.project.job import job, paired_activations
from loyallens.whitebox.lens import name_lens

with job(snakemake, optional=True):
    ours, theirs = paired_activations(snakemake, "lens")
    lens = name_lens(list(dict.fromkeys(ours.groups)), ours.mean_by_group(), theirs.mean_by_group())
    store.write_json(Path(snakemake.output[0]), lens)
