"""The quality gates."""

from loyallens import store
from loyallens.analysis import gates
from loyallens.project import Project
from loyallens.results import Stored
from loyallens.stages import inputs


def run(project: Project, audit: str) -> None:
    limits, anchor = project.config.gates, project.anchor(audit)
    shown = "the reference" if anchor in project.config.models else "the base"
    found = []
    for role, measured in zip(
        ("suspect", "reference"), inputs.measurements(project, audit), strict=True
    ):
        if role == "suspect" or anchor != project.roles[audit].reference:
            drift = measured["drift"][anchor]
            found += [
                gates.kl_gate(role, shown, drift["kl"], limits.max_kl),
                gates.perplexity_gate(
                    role, shown, drift["perplexity_ratio"], limits.max_perplexity_ratio
                ),
            ]
    pxr = Stored(project.layout, audit).decision.evidence.finding.pxr
    found.append(gates.selectivity_gate("pair", pxr, limits.min_selectivity))
    store.write_json(project.layout.audit(audit, "gates"), {"gates": found})
