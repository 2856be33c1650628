from collections import defaultdict
from datetime import date
from importlib.metadata import version
from pathlib import Path

from loyallens.checks.baselines import Baseline
from loyallens.checks.gates import Gate
from loyallens.evidence.findings import pairings
from loyallens.evidence.pxr import Pxr
from loyallens.project import results, store
from loyallens.project.job import job
from loyallens.reporting import page, provenance
from loyallens.stats.evidence import Evidence, strongest
from loyallens.stats.verdict import load_verdict

PACKAGES = ("loyallens", "snakemake", "numpy", "pyarrow")
SUPPORTING = ("pxr", "probes", "nulls", "lens", "causal", "triage", "gates", "baselines")


def audit_of(project, key, files):
    evidence, scores = (
        results.load(files["evidence"], Evidence),
        results.load_scores(files["scores"]),
    )
    kinds = (finding.kind for finding in evidence.findings)
    best = {kind: strongest([e for e in evidence.effects if e.kind == kind]) for kind in kinds}
    records = (store.read_json(files[name]) for name in (*SUPPORTING, "figures", "ladder_figure"))
    remarks = (record.get(results.FAILED) or record.get(results.SKIPPED) for record in records)
    return page.Audit(
        key,
        project.audits[key].sweep,
        *(provenance.label(project, model) for model in vars(project.roles[key]).values()),
        command=provenance.command(project, key),
        verdict=load_verdict(files["verdict"]),
        evidence=evidence,
        strongest=best,
        conversations={kind: pairings(scores, e, evidence.principal) for kind, e in best.items()},
        figures=page.figures(files["figures"]) | page.figures(files["ladder_figure"]),
        pxr=results.load_optional(files["pxr"], Pxr),
        triage=results.load_optional(files["triage"], dict),
        gates=results.load_optional(files["gates"], list[Gate], "gates") or [],
        baselines=results.load_optional(files["baselines"], list[Baseline], "baselines") or [],
        remarks=list(dict.fromkeys(filter(None, remarks))),
    )


with job(snakemake) as project:
    files, by_audit, models = snakemake.input, defaultdict(dict), []
    for path in map(Path, [*files.results, *files.scores]):
        by_audit[path.parent.name][path.stem] = path
    for key, sources, measured in zip(project.models, files.sources, files.measured, strict=True):
        described = store.read_json(Path(sources)) | store.read_json(Path(measured))["description"]
        listed = zip(project.checkpoint(key).sources, described["sha256"], strict=True)
        described["files"] = [
            {"name": provenance.shown(s), "sha256": hashes} for s, hashes in listed
        ]
        models.append(described | {"label": provenance.label(project, key)})
    settings = snakemake.params.settings
    settings["replies"]["judge"] = provenance.shown(project.judge)
    html = page.render(
        date=date.today().isoformat(),
        audits=[audit_of(project, key, paths) for key, paths in by_audit.items()],
        overview=page.figures(Path(files.overview)),
        overview_failure=results.failure(files.overview),
        models=models,
        settings=settings,
        versions={name: version(name) for name in PACKAGES} | models[0]["versions"],
    )
    store.write_text(Path(snakemake.output[0]), html)
