from pathlib import Path

from loyallens.checks.baselines import Baseline
from loyallens.checks.gates import Gate
from loyallens.discovery.candidates import Search
from loyallens.evidence.pxr import Pxr
from loyallens.project import results
from loyallens.project.job import job
from loyallens.reporting import behaviour, canvas, internals
from loyallens.reporting.tables import audit_tables, write_csv
from loyallens.stats.evidence import Evidence
from loyallens.whitebox.causal import Causal
from loyallens.whitebox.lens import Lens

with job(snakemake, optional=True):
    files, optional = snakemake.input, results.load_optional
    evidence, pxr = results.load(files.evidence, Evidence), optional(files.pxr, Pxr)
    lens, causal = optional(files.lens, Lens), optional(files.causal, Causal)
    triage, scores = optional(files.triage, dict), results.load_scores(files.scores)
    tables = audit_tables(
        evidence, pxr, lens, causal, optional(files.baselines, list[Baseline], "baselines") or []
    )
    tables |= {
        "scores": [row._asdict() for row in scores],
        "weights": triage["differing"] if triage else [],
        "gates": optional(files.gates, list[Gate], "gates") or [],
        "candidates": [c for path in files.search for c in results.load(path, Search).candidates],
    }
    for name, rows in tables.items():
        write_csv(Path(snakemake.params.tables, f"{name}.csv"), rows)
    drawings = {
        "peers": behaviour.peers(evidence, scores),
        "scenes": behaviour.scenes(evidence),
        "stakes": pxr and behaviour.stakes(pxr),
        "lens": lens and internals.lens(lens),
        "causal": causal and internals.causal(causal),
        "weights": triage and internals.weights(triage),
    }
    canvas.save(drawings, Path(snakemake.params.figures), Path(snakemake.output[0]))
