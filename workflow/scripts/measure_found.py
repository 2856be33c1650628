from pathlib import Path

from loyallens.discovery.candidates import Search
from loyallens.project import results, store
from loyallens.project.cases import model_of
from loyallens.project.job import job
from loyallens.whitebox.measuring import store_activations

with job(snakemake) as project:
    audit = snakemake.wildcards.audit
    subject = project.subject(audit, results.load(snakemake.input.search, Search))
    sets = dict(pair for key, pair in project.prompt_sets(audit, subject).items() if key != "L3")
    prints = [
        store_activations(model_of(project, key), sets, Path(folder))
        for key, folder in zip(snakemake.params.pair, snakemake.params.activations, strict=True)
    ]
    folders = {key: name for key, (name, _) in project.prompt_sets(audit, subject).items()}
    store.write_json(Path(snakemake.output[0]), {"activations": prints, "folders": folders})
