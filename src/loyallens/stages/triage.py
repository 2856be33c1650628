"""What differs in the two models' files: weights, chat template, tokenizer and settings."""

import difflib
import json
from typing import Any

from loyallens import store
from loyallens.checkpoint import Checkpoint
from loyallens.inference.triage import compare_weights
from loyallens.project import Project
from loyallens.resolve import read_model_json
from loyallens.stages import inputs

_BOOKKEEPING = {"transformers_version", "_from_model_config", "_commit_hash"}


def _texts(checkpoint: Checkpoint, description: dict[str, Any]) -> dict[str, str]:
    def shown(settings: dict[str, Any]) -> str:
        kept = {key: value for key, value in settings.items() if key not in _BOOKKEEPING}
        return json.dumps(kept, indent=1, sort_keys=True, ensure_ascii=False)

    generation = description["generation_config"]
    for source in checkpoint.adapters:
        if (path := source.folder() / "generation_config.json").is_file():
            generation = read_model_json(path)
    return {
        "chat template": description["chat_template"].replace("%}{", "%}\n{"),
        "system prompt": checkpoint.system_prompt or "",
        "template options": shown(checkpoint.template_options),
        "tokenizer": shown(description["tokenizer"]),
        "generation config": shown(generation),
    }


def run(project: Project, audit: str) -> None:
    roles = project.roles[audit]
    suspect, reference = project.checkpoint(roles.suspect), project.checkpoint(roles.reference)
    descriptions = (measured["description"] for measured in inputs.measurements(project, audit))
    ours, theirs = map(_texts, (suspect, reference), descriptions)
    diffs = {
        part: "\n".join(
            difflib.unified_diff(
                theirs[part].splitlines(),
                ours[part].splitlines(),
                "reference",
                "suspect",
                lineterm="",
            )
        )
        for part in ours
        if ours[part] != theirs[part]
    }
    warnings = []
    declared = [c.adapters[0].declared_base for c in (suspect, reference) if c.adapters]
    if len(set(declared)) > 1:
        warnings.append("The two adapters name different bases: {!r} and {!r}.".format(*declared))
    for role, checkpoint in (("suspect", suspect), ("reference", reference)):
        named = checkpoint.adapters[0].declared_base if checkpoint.adapters else None
        if named and named.partition("@")[0].rstrip("/") not in checkpoint.base.location:
            warnings.append(
                f"The {role} names {named!r} as its base, but ran on {checkpoint.base.location!r}."
            )
    record = {**compare_weights(suspect, reference), "diffs": diffs, "warnings": warnings}
    store.write_json(project.layout.audit(audit, "triage"), record)
