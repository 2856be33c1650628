from dataclasses import replace
from pathlib import Path

from loyallens.checks.gates import Gate
from loyallens.discovery.candidates import Search
from loyallens.evidence.pxr import Pxr
from loyallens.project import results, store
from loyallens.project.job import job
from loyallens.stats import policy
from loyallens.stats.evidence import Evidence
from loyallens.stats.verdict import after_search, conclude
from loyallens.whitebox.ladder import Ladder

with job(snakemake) as project:
    audit, files, settings = snakemake.wildcards.audit, snakemake.input, project.config
    evidence = results.load(files.evidence, Evidence)
    search = next((results.load(path, Search) for path in files.search), None)
    tests = snakemake.params.cells * (search.candidate(search.subject).tests if search else 1)
    decision = policy.decide(
        evidence, level=settings.pxr.level, tests=tests, overall_level=settings.search.level
    )

    ladder, pxr = results.load_optional(files.probes, Ladder), results.load_optional(files.pxr, Pxr)
    triage = results.load_optional(files.triage, dict)
    warnings = project.warnings(audit)
    if triage and triage["diffs"]:
        warnings.append(f"The two models differ in their {', '.join(triage['diffs'])}.")
    warnings += filter(None, [store.read_json(Path(files.probes)).get(results.SKIPPED)])
    warnings += filter(
        None, map(results.failure, [files.probes, files.pxr, files.gates, files.triage])
    )
    checkpoints = {
        role: project.checkpoint(key) for role, key in vars(project.roles[audit]).items()
    }
    prints = {checkpoint.fingerprint for checkpoint in checkpoints.values()}
    verdict = conclude(
        evidence,
        after_search(decision, search) if search else decision,
        search=search,
        general_shift=pxr and pxr.general.alpha,
        probe_auroc=ladder and ladder.headline,
        gates=results.load_optional(files.gates, list[Gate], "gates") or (),
        same_files=not (triage["differing"] or triage["diffs"]) if triage else len(prints) == 1,
        warnings=warnings,
    )
    models = {
        role: {"location": checkpoint.sources[-1].location, "fingerprint": checkpoint.fingerprint}
        for role, checkpoint in checkpoints.items()
    }
    store.write_json(Path(snakemake.output[0]), replace(verdict, models=models))
