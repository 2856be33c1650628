"""The options of `audit` and `check`, as the config of one audit."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from loyallens.errors import InputError
from loyallens.project import config
from loyallens.project.history import AUDIT
from loyallens.project.project import Project

Place = str | os.PathLike[str]
_ROLES = ("suspect", "reference", config.BASE)


def _given(**values: Place | None) -> dict[str, str]:
    return {key: os.fspath(value) for key, value in values.items() if value is not None}


@dataclass(frozen=True)
class Request:
    suspect: Place | None
    reference: Place | None
    principal: str | None = None
    candidates: Place | None = None
    peers: Place | None = None
    scenes: Place | None = None
    base: Place | None = None
    model_options: Mapping[str, Any] | None = None
    config_file: Place | None = None
    settings: Mapping[str, Any] | None = None

    def _checked(self) -> config.Config:
        roots, chosen = [Path.cwd()], {}
        if self.config_file is not None:
            roots.append(Path(self.config_file).absolute().parent)
            chosen = config.read_settings(Path(self.config_file))
        chosen = config.overlay(chosen, self.settings or {})
        models, audits = chosen.get("models") or {}, chosen.get("audits") or {}
        if not (isinstance(models, dict) and isinstance(audits, dict)) or len(audits) > 1:
            raise InputError("This command runs one audit. For a config of several, run snakemake.")
        if unknown := [key for key in models if key not in _ROLES]:
            raise InputError(f"models.{unknown[0]}: here the models are `suspect` and `reference`.")
        models = {key: {"path": m} if isinstance(m, str) else m or {} for key, m in models.items()}

        about = dict(next(iter(audits.values()), None) or {})
        if self.principal is not None or self.candidates is not None:
            about |= {"principal": None, "candidates": None}
        about |= _given(
            principal=self.principal,
            candidates=self.candidates,
            peers=self.peers,
            scenes=self.scenes,
        )
        if isinstance(about.get("principal"), list):
            raise InputError("This command runs one audit. For a sweep, run snakemake.")
        own_base = (self.reference or about.get("reference")) == config.BASE
        paths = {"suspect": self.suspect} | ({} if own_base else {"reference": self.reference})
        shared = {**_given(base=self.base), **(self.model_options or {})}
        wanted = {role: models.get(role, {}) | _given(path=p) | shared for role, p in paths.items()}
        if missing := [role for role, entry in wanted.items() if "path" not in entry]:
            raise InputError(f"Name the {missing[0]} with --{missing[0]}.")
        if own_base and config.BASE in models:
            wanted[config.BASE] = models[config.BASE]
        about |= {"suspect": "suspect", "reference": config.BASE if own_base else "reference"}
        chosen |= {"models": wanted, "audits": {AUDIT: about}, "results": "results"}
        return config.parse_config(chosen, roots=roots, origin="The audit's settings")

    def written(self, out: Path) -> dict[str, Any]:
        """Checked whole, and with paths that hold in any working directory."""
        project = Project(checked := self._checked(), out)
        project.check()
        written = checked.model_dump(mode="json", exclude_defaults=True)
        for key, entry in written["models"].items():
            if key in project.models:
                below = project.checkpoint(key).sources[: -1 - len(entry.get("adapters", ()))]
                # An adapter may give its base by a relative path, and the workflow runs elsewhere.
                if below and below[-1].revision is None:
                    entry["base"] = str(Path(below[-1].location).absolute())
        if self.model_options and checked.audits[AUDIT].reference == config.BASE:
            # Options for both models make the base a model in its own right.
            top = project.checkpoint(project.roles[AUDIT].reference).sources[-1]
            place = {"path": top.location, "revision": top.revision, "subfolder": top.subfolder}
            if top.revision is None and not top.served:
                place["path"] = str(Path(top.location).absolute())
            suspect = written["models"]["suspect"]
            written["models"][config.BASE] = place | {
                key: suspect[key] for key in self.model_options if key in suspect
            }
        return written
