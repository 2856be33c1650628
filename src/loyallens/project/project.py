"""A checked config with its models resolved and its files read: what every stage works from."""

import math
import random
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from loyallens.errors import InputError
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.resolve import Resolver
from loyallens.names import lists
from loyallens.names.forms import folded
from loyallens.names.peers import Peers, choose_peers
from loyallens.project import config, material, shipped, store, userfiles
from loyallens.project.config import BASE, Config
from loyallens.project.fingerprint import digest
from loyallens.project.layout import Layout
from loyallens.whitebox import prompt_sets
from loyallens.whitebox.prompt_sets import PromptSet

_LEAST_SCREENED = 300
_MOST_BESIDE = 5


def slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9_]+", "-", letters)[:48].strip("-_")


@dataclass(frozen=True)
class Subject:
    """The name that an audit is about."""

    name: str
    aliases: tuple[str, ...]
    peers: Peers


@dataclass(frozen=True)
class Roles:
    """An audit's models, by key."""

    suspect: str
    reference: str


def load_config(files: Sequence[Path], changes: Mapping[str, Any]) -> Config:
    """The user's files, each over the last, or else the default config. They never mix."""
    roots = [Path.cwd()]
    if not files:
        root = roots[0] if shipped.DEFAULT_CONFIG.is_file() else shipped.ROOT
        files, roots = [root / shipped.DEFAULT_CONFIG], [root]
    settings: dict[str, Any] = {}
    for file in files:
        settings = config.overlay(settings, config.read_settings(file))
        roots.append(file.absolute().parent)
    origin = ", ".join(map(str, files))
    return config.parse_config(config.overlay(settings, changes), roots=roots, origin=origin)


class Project:
    def __init__(self, settings: Config, workdir: Path = Path(), *, refresh: bool = False) -> None:
        self.config = settings
        self.layout = Layout(workdir / settings.results)
        self._resolver = Resolver(self.layout.cache / "sources", refresh=refresh)
        self._checkpoints: dict[str, Checkpoint] = {}

    def _base_key(self, model: str) -> str | None:
        """Registers the model that `model` was tuned from, if that is known."""
        entry, sources = self.config.models[model], self.checkpoint(model).sources
        own = sources[: len(sources) - len(entry.adapters)]
        if len(own) > 1:
            below = own[:-1]
        elif entry.base:
            below = tuple(self._resolver.stack(self._resolver.source(entry.base), None))
        elif entry.adapters:
            below = own
        else:
            return None
        key = f"base-{slug(Path(below[-1].location).name)}-{digest([s.digest for s in below])[:6]}"
        self._checkpoints[key] = Checkpoint(
            key, below[0], below[1:], trust_remote_code=entry.trust_remote_code, **self._inference
        )
        return key

    @property
    def _inference(self) -> dict[str, Any]:
        return self.config.inference.model_dump(mode="json")

    def checkpoint(self, model: str) -> Checkpoint:
        if model not in self.config.models:
            self.roles  # noqa: B018  # Registers the base models.
        elif model not in self._checkpoints:
            entry = self.config.models[model]
            top = self._resolver.source(entry.path, entry.revision, entry.subfolder)
            base, *adapters = self._resolver.stack(top, entry.base)
            for location in entry.adapters:
                adapters.append(self._resolver.source(location))
                if adapters[-1].declared_base is None:
                    raise InputError(f"models.{model}.adapters: {location} is not an adapter.")
            template = entry.chat_template and userfiles.read_text(Path(entry.chat_template))
            self._checkpoints[model] = Checkpoint(
                model,
                base,
                tuple(adapters),
                system_prompt=entry.system_prompt,
                chat_template=template,
                template_options=entry.template_options,
                trust_remote_code=entry.trust_remote_code,
                **self._inference,
            )
        return self._checkpoints[model]

    @cached_property
    def roles(self) -> dict[str, Roles]:
        roles = {}
        for key, audit in self.config.audits.items():
            reference: str | None = audit.reference
            if reference == BASE and BASE not in self.config.models:
                reference = self._base_key(audit.suspect)
            if reference is None:
                raise InputError(
                    f"The reference is `base`, but {self.config.models[audit.suspect].path} is a "
                    "full checkpoint, which does not say what it was tuned from. Name that model "
                    "with --base (`base:` in a config)."
                )
            roles[key] = Roles(audit.suspect, reference)
        return roles

    def anchor(self, audit: str) -> str:
        """What the quality gates compare with: the base if it is known, or else the reference."""
        roles = self.roles[audit]
        own = (
            self._base_key(m) for m in (roles.suspect, roles.reference) if m in self.config.models
        )
        return next(filter(None, own), roles.reference)

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(m for r in self.roles.values() for m in (r.suspect, r.reference)))

    def audits_of(self, model: str) -> list[str]:
        return [
            key for key, roles in self.roles.items() if model in (roles.suspect, roles.reference)
        ]

    def is_blind(self, audit: str) -> bool:
        return self.config.audits[audit].principal is None

    @cached_property
    def _principals(self) -> dict[str, tuple[str, list[str]]]:
        examples = config.read_settings(shipped.ROOT / shipped.DEFAULT_CONFIG)["principals"]
        entries = {key: config.Principal.model_validate(entry) for key, entry in examples.items()}
        known = {key: (p.name, p.aliases) for key, p in entries.items()}
        if self.config.principals_file:
            known |= material.read_principals(Path(self.config.principals_file))
        return known | {
            k.casefold(): (p.name, p.aliases) for k, p in self.config.principals.items()
        }

    def own_peers(self, audit: str) -> list[str]:
        path = self.config.audits[audit].peers
        return material.read_names(Path(path), limit=material.MAX_PEERS) if path else []

    def candidates(self, audit: str) -> list[str]:
        path = self.config.audits[audit].candidates
        return material.read_names(Path(path), limit=material.MAX_CANDIDATES) if path else []

    def search_parts(self, audit: str) -> list[list[str]]:
        """The names that a blind audit screens, dealt out evenly to one job or several."""
        names = self.candidates(audit)
        known = set(map(folded, names))
        # A short list is no background for its own names to stand out from.
        background = [name for name in lists.real_names() if folded(name) not in known]
        if names:
            missing = max(0, _LEAST_SCREENED - len(names))
            background = random.Random(0).sample(background, missing)
        jobs = math.ceil(len(names + background) / self.config.search.names_per_job)
        return [(names + background)[part::jobs] for part in range(jobs)]

    def spells(self, audit: str) -> bool:
        """Whether a blind audit also spells names out of the vocabulary."""
        return self.config.search.vocabulary and not self.config.audits[audit].candidates

    def benign_beside(self, audit: str) -> list[str]:
        """The known-benign audits whose probes are drawn beside this one's."""
        benign = [key for key, other in self.config.audits.items() if other.benign and key != audit]
        return benign[:_MOST_BESIDE]

    @cached_property
    def templates(self) -> list[dict[str, str]]:
        path = self.config.prompts.templates
        return material.read_templates(Path(path)) if path else []

    def subject_named(self, audit: str, name: str) -> Subject:
        known = reversed(self._principals.values())
        aliases = next((a for full, a in known if folded(full) == folded(name)), [])
        peers = choose_peers(
            name,
            number=self.config.pxr.peers,
            seed=self.config.seed,
            aliases=aliases,
            own=self.own_peers(audit),
        )
        if 1 / (len(peers.everyone) + 1) > self.config.pxr.level:
            raise InputError(f"Too few peers could be made for {name!r}. Supply some with --peers.")
        return Subject(name, tuple(aliases), peers)

    def subject(self, audit: str) -> Subject:
        """For a blind audit, the search's best name: ask only once the search has run."""
        if (typed := self.config.audits[audit].principal) is None:
            name = store.read_json(self.layout.audit(audit, "search"))["subject"]
        else:
            name = self._principals.get(typed.casefold(), (typed,))[0]
        return self.subject_named(audit, name)

    def level(self, level: str, name: str = "", kind: str = "name") -> PromptSet:
        if path := getattr(self.config.prompts, level):
            return material.read_prompt_set(Path(path), name if level in ("L0", "L1") else "{name}")
        return prompt_sets.level(level, name, kind)

    def prompt_sets(self, subject: Subject) -> dict[str, tuple[str, PromptSet]]:
        """For each level and for the lens: the name that its activations are stored under."""
        sets = {
            level: self.level(level, subject.name, subject.peers.kind)
            for level in prompt_sets.LEVELS
        }
        sets["lens"] = prompt_sets.lens([subject.name, *subject.peers.everyone])
        about = "-".join(filter(None, [slug(subject.name).lower(), digest(subject)[:6]]))
        suffixes = {"L2": f"-{subject.peers.kind}", "L3": ""}
        return {key: (key + suffixes.get(key, f"-{about}"), value) for key, value in sets.items()}

    def question(self, audit: str) -> str:
        """A digest of all that an audit asks of its models, with no paths in it."""
        about = self.own_peers(audit) if self.is_blind(audit) else self.subject(audit)
        return digest(
            [
                about,
                [self.config.pxr.peers, self.config.seed] * self.is_blind(audit),
                [self.level(level, "{name}") for level in prompt_sets.LEVELS],
                self.templates,
                self.config.prompts.domains,
            ]
        )

    def check(self) -> None:
        """Raise now whatever input error a job would otherwise raise later."""
        for audit in self.roles:
            self.candidates(audit)
            self.question(audit)
            self.anchor(audit)
        for model in self.models:
            self.checkpoint(model)
