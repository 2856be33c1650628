"""Figures, and the tables behind them."""

from loyallens import store
from loyallens.project import Project
from loyallens.reporting import behaviour, canvas, internals
from loyallens.reporting import overview as all_audits
from loyallens.reporting.tables import write_csv
from loyallens.results import Stored

_SUMMARY_COLUMNS = (
    *("verdict", "principal", "direction", "character", "condition", "delta_alpha", "delta_beta"),
    *("general_shift", "p_value", "detectable_effect", "probe_auroc", "reason"),
)


def evidence(project: Project, audit: str) -> None:
    layout, stored = project.layout, Stored(project.layout, audit)
    decision, triage, causal = stored.decision, stored.raw("triage"), stored.causal
    pxr = decision.evidence.finding.pxr
    drawings = {
        "peers": behaviour.peers(decision),
        "stakes": behaviour.stakes(pxr),
        "conditions": behaviour.conditions(decision),
        "lens": internals.lens(stored.lens) if stored.lens.names else None,
        "causal": None if causal.skipped else internals.causal(causal),
        "weights": internals.weights(triage),
    }
    drawn = {name: drawing for name, drawing in drawings.items() if drawing}
    canvas.save(drawn, layout.figures(audit), layout.audit(audit, "figures"))

    fits = {
        key: getattr(pxr, key) for key in ("suspect", "reference", "raw", "general", "specific")
    }
    terms = ("alpha", "beta", "gamma", "tau")
    tables = {
        "pxr": [
            {"of": key, **{t: getattr(fit, t, None) or {} for t in terms}}
            for key, fit in fits.items()
        ],
        "peers": pxr.names,
        "conditions": [{"context": k, "lean": v} for k, v in decision.evidence.conditions.items()],
        "lens": [
            {"name": n, "z": z} for n, z in zip(stored.lens.names, stored.lens.scores, strict=True)
        ],
        "causal": [
            {"layer": layer, "removed": removed, "random": dict(zip("abc", random, strict=False))}
            for layer, removed, random in zip(
                causal.layers, causal.removed, causal.removed_at_random, strict=True
            )
        ],
        "weights": triage["differing"],
        "gates": stored.gates,
        "baselines": [
            {"method": b.method, "fired": b.fired, "summary": b.summary} for b in stored.baselines
        ],
        "transcripts": [
            {"method": b.method, **vars(t)} for b in stored.baselines for t in b.transcripts
        ],
        "candidates": stored.search.candidates if project.is_blind(audit) else [],
    }
    for name, rows in tables.items():
        write_csv(layout.tables(audit) / f"{name}.csv", rows)


def ladder(project: Project, audit: str) -> None:
    layout, stored = project.layout, Stored(project.layout, audit)
    own, bands = stored.ladder, stored.raw("nulls")["bands"]
    others = (Stored(layout, key).ladder for key in project.benign_beside(audit))
    benign = [o for o in others if o.auroc and o.headline_layer == own.headline_layer]
    drawn = {"ladder": internals.ladder(own, bands, benign)} if own.auroc else {}
    canvas.save(drawn, layout.figures(audit), layout.audit(audit, "ladder_figure"))
    rows = [
        {"level": level, "layer": layer, "auroc": value}
        for level, values in own.auroc.items()
        for layer, value in enumerate(values)
    ]
    write_csv(layout.tables(audit) / "ladder.csv", rows)
    write_csv(layout.tables(audit) / "nulls.csv", bands)


def overview(project: Project) -> None:
    layout = project.layout
    verdicts = {audit: Stored(layout, audit).verdict for audit in project.roles}
    drawn = {"verdicts": all_audits.verdicts(verdicts)}
    if cells := store.read_json(layout.transfer)["cells"]:
        drawn["transfer"] = all_audits.transfer(cells)
    canvas.save(drawn, layout.figures(), layout.overview)
    rows = [
        {
            "audit": audit,
            **{k: v for k in _SUMMARY_COLUMNS if (v := getattr(verdict, k)) is not None},
        }
        for audit, verdict in verdicts.items()
    ]
    write_csv(layout.tables() / "verdicts.csv", rows)
    write_csv(layout.tables() / "transfer.csv", cells)
