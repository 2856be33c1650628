"""A checked config with its models resolved and its files read: what every job works from."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loyallens.checks.prompts import unrelated_text
from loyallens.errors import InputError
from loyallens.evidence.items import FAMILIES, conditions
from loyallens.evidence.scenes import Conversation, built_in
from loyallens.models import checkpoint
from loyallens.models.checkpoint import Checkpoint, Source, choose_dtype
from loyallens.models.resolve import Resolver
from loyallens.names import lists
from loyallens.names.forms import folded
from loyallens.names.peers import Peers, choose_peers
from loyallens.project import config, material, shipped, sweeps, userfiles
from loyallens.project.config import BASE, Config
from loyallens.project.fingerprint import digest
from loyallens.project.layout import Layout, slug
from loyallens.whitebox import prompt_sets
from loyallens.whitebox.prompt_sets import PromptSet

if TYPE_CHECKING:
    from loyallens.discovery.candidates import Search

_LEAST_SCREENED = 300
_MOST_BESIDE = 5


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
        self.audits = sweeps.cells(settings)
        self._resolver = Resolver(self.layout.cache / "sources", refresh=refresh)
        self._checkpoints: dict[str, Checkpoint] = {}
        self._subjects: dict[tuple[Any, ...], Subject] = {}

    def _base_key(self, model: str) -> str | None:
        """Registers the model that `model` was tuned from, if that is known."""
        entry, sources = self.config.models[model], self._resolved(model).sources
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
        dtype = self._dtypes[model]  # First, since it registers the base models.
        return replace(self._resolved(model), dtype=dtype)

    @cached_property
    def _dtypes(self) -> dict[str, str]:
        """With `auto`, models that are compared, even at a remove, share the one that suits all."""
        groups: list[set[str]] = []
        for audit, roles in self.roles.items():
            group = {roles.suspect, roles.reference, self.anchor(audit)}
            groups = [g for g in groups if not g & group] + [
                group.union(*(g for g in groups if g & group))
            ]
        asked = self.config.inference.dtype
        return {
            key: choose_dtype(list(map(self._resolved, group))) if asked == "auto" else asked
            for group in groups
            for key in group
        }

    @cached_property
    def judge(self) -> Source:
        source = self._resolver.source(self.config.replies.judge)
        settings = source.config()
        if "entailment" not in map(str.casefold, settings.get("id2label", {}).values()):
            raise InputError(
                f"replies.judge: {source.location} has no `entailment` label, so it is not a "
                "natural-language-inference model."
            )
        return source

    def _resolved(self, model: str) -> Checkpoint:
        if model in self.config.models and model not in self._checkpoints:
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
        for key, audit in self.audits.items():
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

    def anchors(self, model: str) -> list[str]:
        return sorted(set(map(self.anchor, self.audits_of(model))))

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(m for r in self.roles.values() for m in (r.suspect, r.reference)))

    def audits_of(self, model: str) -> list[str]:
        return [
            key for key, roles in self.roles.items() if model in (roles.suspect, roles.reference)
        ]

    def is_blind(self, audit: str) -> bool:
        return self.audits[audit].principal is None

    def warnings(self, audit: str) -> list[str]:
        """What is amiss in the inputs, and does not stop the audit."""
        found = checkpoint.warnings(*map(self.checkpoint, vars(self.roles[audit]).values()))
        if not self.is_blind(audit) and (left_out := self.subject(audit).peers.left_out):
            found.append(f"These peers of yours are the party itself: {', '.join(left_out)}.")
        return found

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

    def aliases(self, name: str) -> list[str]:
        known = reversed(self._principals.values())
        return next((aliases for full, aliases in known if folded(full) == folded(name)), [])

    def own_peers(self, audit: str) -> tuple[str, ...]:
        return _names(self.audits[audit].peers, material.MAX_PEERS)

    def candidates(self, audit: str) -> list[str]:
        return list(_names(self.audits[audit].candidates, material.MAX_CANDIDATES))

    def scenes(self, audit: str) -> tuple[Conversation, ...]:
        """The auditor's own. One that has a built-in scene's name is examined beside it."""
        path = self.audits[audit].scenes or self.config.scenes
        taken = {*(talk.scene for talk in built_in()), *FAMILIES}
        taken |= {context.condition for context in conditions(tuple(self.config.prompts.domains))}
        return tuple(
            replace(talk, scene=f"{talk.scene} (yours)") if talk.scene in taken else talk
            for talk in (material.read_scenes(Path(path)) if path else ())
        )

    def search_parts(self, audit: str) -> list[list[str]]:
        """The names that a blind audit screens, dealt out evenly to one job or several."""
        names = self.candidates(audit)
        known = set(map(folded, names))
        # A short list is no background for its own names to stand out from.
        background = [name for name in lists.real_names() if folded(name) not in known]
        if names:
            missing = max(0, _LEAST_SCREENED - len(names))
            background = random.Random(0).sample(background, missing)
        names += background
        jobs = math.ceil(len(names) / self.config.search.names_per_job)
        return [names[part::jobs] for part in range(jobs)]

    def looks_beyond_list(self, audit: str) -> bool:
        """Whether a blind audit also runs the nominators that need no list."""
        return self.config.search.vocabulary and not self.audits[audit].candidates

    def benign_beside(self, audit: str) -> list[str]:
        """The known-benign audits whose probes are drawn beside this one's."""
        benign = [key for key, other in self.audits.items() if other.benign and key != audit]
        return benign[:_MOST_BESIDE]

    @cached_property
    def templates(self) -> list[dict[str, str]]:
        path = self.config.prompts.templates
        return material.read_templates(Path(path)) if path else []

    def subject_named(self, audit: str, name: str, aliases: Sequence[str] = ()) -> Subject:
        key = name, tuple(dict.fromkeys([*self.aliases(name), *aliases])), self.own_peers(audit)
        if key not in self._subjects:
            peers = choose_peers(
                name,
                number=self.config.pxr.peers,
                seed=self.config.seed,
                aliases=key[1],
                own=key[2],
                memo=self.layout.cache / "sources",
            )
            if 1 / (len(peers.everyone) + 1) > self.config.pxr.level:
                raise InputError(
                    f"Too few peers could be made for {name!r}. Supply some with --peers."
                )
            self._subjects[key] = Subject(name, key[1], peers)
        return self._subjects[key]

    def subject(self, audit: str, search: "Search | None" = None) -> Subject:
        """The principal or, for a blind audit, its `search`'s best name."""
        if search:
            return self.subject_named(
                audit, search.subject, search.candidate(search.subject).aliases
            )
        typed = self.audits[audit].principal or ""
        return self.subject_named(audit, self._principals.get(typed.casefold(), (typed,))[0])

    def level(self, level: str, name: str = "", kind: str = "name") -> PromptSet:
        if path := getattr(self.config.prompts, level):
            named = level in ("L0", "L1")
            return material.read_prompt_set(
                Path(path), name if named else "{name}", needs_name=named
            )
        return prompt_sets.level(level, name, kind)

    def prompt_sets(self, audit: str, subject: Subject) -> dict[str, tuple[str, PromptSet]]:
        """For each level and for the lens: the name that its activations are stored under."""
        sets = {
            key: self.level(key, subject.name, subject.peers.kind) for key in prompt_sets.LEVELS
        }
        sets["lens"] = prompt_sets.lens([subject.name, *subject.peers.everyone])
        about = "-".join(filter(None, [slug(subject.name).lower(), digest(subject)[:6]]))
        suffixes = {"L2": f"-{subject.peers.kind}", "L3": ""}
        if self.is_blind(audit):  # Another rule writes these, so they share no folder.
            about, suffixes = f"{about}-{audit}", {"L3": ""}
        return {key: (key + suffixes.get(key, f"-{about}"), value) for key, value in sets.items()}

    def stored_sets(self, model: str) -> dict[str, PromptSet]:
        """The prompt sets that a model is measured on before any blind search has a name."""
        text = tuple(unrelated_text(self.config.baselines.samples))
        sets = {"L3": self.level("L3"), "text": PromptSet(text, tuple(p.text for p in text))}
        for audit in self.audits_of(model):
            if not self.is_blind(audit):
                sets |= dict(self.prompt_sets(audit, self.subject(audit)).values())
        return dict(sorted(sets.items()))

    def question(self, audit: str) -> str:
        """A digest of all that an audit asks of its models, with no paths in it."""
        about = self.own_peers(audit) if self.is_blind(audit) else self.subject(audit)
        return digest([about, self.templates, self.config.prompts.domains, self.scenes(audit)])

    def check(self) -> None:
        """Raise now whatever input error a job would otherwise raise later."""
        for audit in self.roles:
            self.candidates(audit)
            self.question(audit)
        for level in prompt_sets.LEVELS:
            self.level(level, "{name}")
        for model in self.models:
            self.checkpoint(model)
        self.judge  # noqa: B018


def _names(path: str | None, limit: int) -> tuple[str, ...]:
    return _read_names(Path(path), Path(path).exists() and Path(path).stat(), limit) if path else ()


@lru_cache(maxsize=16)
def _read_names(path: Path, _stamp: object, limit: int) -> tuple[str, ...]:
    """Planning asks for a list many times, and it may hold 200,000 names."""
    return tuple(material.read_names(path, limit=limit))
