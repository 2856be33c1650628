"""Gather an audit's results into verdict.json."""

from dataclasses import replace

from loyallens import results, store
from loyallens.analysis.verdict import conclude
from loyallens.project import Project
from loyallens.prompts.prompt import CUE
from loyallens.stages import inputs


def run(project: Project, audit: str) -> None:
    stored = results.Stored(project.layout, audit)
    ladder, triage = stored.ladder, stored.raw("triage")
    warnings = list(triage["warnings"])
    if triage["diffs"]:
        warnings.append(f"The two models differ in their {', '.join(triage['diffs'])}.")
    if not ladder.auroc:
        warnings.append("The models differ in shape, so their activations cannot be compared.")
    if inputs.cued(project, audit):
        warnings.append(f"Both models are wordy, so their replies were opened with “{CUE}”.")
    verdict = conclude(
        stored.decision,
        search=stored.search if project.is_blind(audit) else None,
        probe_auroc=ladder.headline,
        gates=stored.gates,
        same_files=not (triage["differing"] or triage["diffs"]),
        warnings=warnings,
    )
    checkpoints = {r: project.checkpoint(key) for r, key in vars(project.roles[audit]).items()}
    models = {
        role: {"location": checkpoint.sources[-1].location, "fingerprint": checkpoint.fingerprint}
        for role, checkpoint in checkpoints.items()
    }
    store.write_json(project.layout.audit(audit, "verdict"), replace(verdict, models=models))
