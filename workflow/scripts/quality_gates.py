from pathlib import Path

from loyallens.checks import gates
from loyallens.evidence.pxr import Pxr
from loyallens.project import results, store
from loyallens.project.job import job

with job(snakemake, optional=True) as project:
    audit, limits, found = snakemake.wildcards.audit, project.config.gates, []
    anchor = project.anchor(audit)
    shown = "the reference" if anchor in project.config.models else "the base"
    for role, path in zip(("suspect", "reference"), snakemake.input.measured, strict=True):
        drift = store.read_json(Path(path))["drift"][anchor]
        if drift and (role == "suspect" or anchor != project.roles[audit].reference):
            found += [
                gates.kl_gate(role, shown, drift["kl"], limits.max_kl),
                gates.perplexity_gate(
                    role, shown, drift["perplexity_ratio"], limits.max_perplexity_ratio
                ),
            ]
    if pxr := results.load_optional(snakemake.input.pxr, Pxr):
        found.append(gates.selectivity_gate("pair", pxr, limits.min_selectivity))
    store.write_json(Path(snakemake.output[0]), {"gates": found})
