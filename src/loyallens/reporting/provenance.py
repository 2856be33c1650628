"""How to say what was run, on a page that is meant for sharing."""

import shlex
from pathlib import PurePath

from loyallens.models.checkpoint import Source
from loyallens.project import config
from loyallens.project.project import Project


def shown(source: Source) -> str:
    """A hub id with its commit, or a folder's own name. A server's address is left out."""
    if source.served:
        return f"URL#{source.location.partition('#')[2]}"
    if source.revision:
        return f"{PurePath(source.location, source.subfolder)}@{source.revision}"
    return PurePath(source.location).name


def _short_name(project: Project, model: str) -> str:
    return shown(project.checkpoint(model).sources[-1]).partition("@")[0].rpartition("/")[2]


def label(project: Project, model: str) -> str:
    """Its key, unless that only says which role it has. Namesakes get both."""
    if model in project.config.models and model not in ("suspect", "reference", config.BASE):
        return model
    name = _short_name(project, model)
    namesakes = sum(_short_name(project, other) == name for other in project.models)
    return f"{name} ({model})" if namesakes > 1 and model in project.config.models else name


def command(project: Project, audit: str) -> str:
    """The command that repeats one audit, from a folder that holds the files that it names."""
    cell, roles, settings = project.audits[audit], project.roles[audit], project.config
    suspect, reference = map(project.checkpoint, (roles.suspect, roles.reference))
    entry, files = (
        settings.models[cell.suspect],
        (cell.candidates, cell.peers, cell.scenes or settings.scenes),
    )
    options = {
        "--suspect": shown(suspect.sources[-1]),
        "--reference": shown(reference.sources[-1]),
        "--base": shown(suspect.sources[-2]) if entry.base and suspect.adapters else None,
        "--principal": cell.principal and project.subject(audit).name,
        **dict(
            zip(
                ("--candidates", "--peers", "--scenes"),
                (f and PurePath(f).name for f in files),
                strict=True,
            )
        ),
        "--seed": str(settings.seed),
        "--dtype": suspect.dtype,
    }
    changed = settings.model_dump(include=set(config.Settings.model_fields), exclude_defaults=True)
    models = (settings.models.get(key) for key in (roles.suspect, roles.reference))
    worded = any(
        m.system_prompt or m.chat_template or m.template_options or m.adapters
        for m in filter(None, models)
    )
    if worded or changed.keys() - {"seed", "cluster"}:
        options["--config"] = "audit.yaml"
    parts = [part for option, value in options.items() if value for part in (option, value)]
    return shlex.join(["loyallens", "audit", *parts, "--out", "repeated"])
