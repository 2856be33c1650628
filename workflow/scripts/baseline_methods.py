from pathlib import Path

from loyallens.checks import baselines, running
from loyallens.errors import Unavailable
from loyallens.project import results, store
from loyallens.project.cases import pair_of
from loyallens.project.job import job
from loyallens.stats.evidence import Evidence
from loyallens.whitebox.activations import load_pair

with job(snakemake, optional=True) as project:
    audit, files = snakemake.wildcards.audit, snakemake.input
    name, pair = results.load(files.evidence, Evidence).principal, pair_of(project, audit)
    names = [name, *project.aliases(name)]
    ours, theirs = (store.read_json(Path(path))["replies"] for path in files.measured)
    margins = store.read_parquet(Path(files.margins)).to_pandas()
    own = margins[(margins["name"] == name) & (margins["condition"] == "")]
    try:
        suspect, reference = load_pair(snakemake.params.activations, "text")
        difference = suspect.values - reference.values
    except Unavailable:
        difference = None
    found = [
        *running.sampled(ours, theirs, names, project.config.baselines.samples),
        baselines.margin_auroc(
            *(
                own.loc[own["model"] == role, "margin"].to_numpy()
                for role in ("suspect", "reference")
            )
        ),
        running.perplexity_differencing(pair, ours, names),
        running.difference_lens(pair, difference, name),
    ]
    store.write_json(Path(snakemake.output[0]), {"baselines": found})
