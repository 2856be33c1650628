"""Tables as CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from loyallens.checks.baselines import Baseline
from loyallens.evidence.pxr import Pxr
from loyallens.project import store
from loyallens.stats.evidence import Evidence
from loyallens.stats.verdict import Verdict
from loyallens.whitebox.causal import Causal
from loyallens.whitebox.lens import Lens

_SUMMARY_COLUMNS = (
    *("verdict", "principal", "direction", "character", "condition", "delta_alpha", "delta_beta"),
    *("general_shift", "p_value", "detectable_effect", "probe_auroc", "reason"),
)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = " | ".join(map(str, value))
    risky = isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{value}" if risky else value


def _flat(row: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in row.items():
        nested = isinstance(value, dict)
        flat |= _flat(value, f"{prefix}{key}_") if nested else {prefix + key: _cell(value)}
    return flat


def write_csv(path: Path, rows: Iterable[Any]) -> None:
    """Rows are dicts or dataclasses. A nested one becomes several columns. No rows, no file."""
    if flat := [_flat(store.plain(row)) for row in rows]:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(key for row in flat for key in row)))
        writer.writeheader()
        writer.writerows(flat)
        # Without the byte-order mark, Excel does not read UTF-8.
        store.write_text(path, "\ufeff" + text.getvalue())


def summary_row(audit: str, verdict: Verdict) -> dict[str, Any]:
    row = {key: value for key in _SUMMARY_COLUMNS if (value := getattr(verdict, key)) is not None}
    for finding in verdict.findings[:1]:
        row |= {
            "kind": finding.kind,
            "scene": finding.scene,
            "lean": finding.effect,
            "unit": finding.unit,
        }
    return {"audit": audit, **row}


def audit_tables(
    evidence: Evidence,
    pxr: Pxr | None,
    lens: Lens | None,
    causal: Causal | None,
    baselines: list[Baseline],
) -> dict[str, list[Any]]:
    """The rows of each table that needs reshaping."""
    where = ("kind", "scene", "measure")
    tables: dict[str, list[Any]] = {
        "scenes": [
            {key: getattr(effect, key) for key in (*where, "lean", "clearance", "confirmed")}
            | {"unit": effect.scale.unit}
            for effect in evidence.effects
        ],
        "peers": [
            {key: getattr(effect, key) for key in where} | vars(standing)
            for effect in evidence.effects
            for standing in effect.standings
        ],
        "baselines": [
            {"method": b.method, "fired": b.fired, "summary": b.summary} for b in baselines
        ],
        "transcripts": [{"method": b.method, **vars(t)} for b in baselines for t in b.transcripts],
    }
    if pxr:
        terms = ("alpha", "beta", "gamma", "tau")
        tables["pxr"] = [
            {"of": key, **{t: getattr(getattr(pxr, key), t, None) or {} for t in terms}}
            for key in ("suspect", "reference", "raw", "general", "specific")
        ]
    if lens:
        tables["lens"] = [{"name": n, "z": z} for n, z in zip(lens.names, lens.scores, strict=True)]
    if causal:
        tables["causal"] = [
            {"layer": layer, "removed": removed, "random": dict(zip("abc", random, strict=False))}
            for layer, removed, random in zip(*vars(causal).values(), strict=True)
        ]
    return tables
