"""What a model is made of, and how it is run: all that its outputs depend on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loyallens.models import headers, hub
from loyallens.models.files import Files
from loyallens.project.fingerprint import digest

_MOST_IN_FLOAT32 = 1.3e9  # Parameters. Takes in the models that are sold as "1B".
_CACHED_REPOSITORY = re.compile(r".*/models--([^/]+)/snapshots/[^/]+")


@dataclass(frozen=True)
class Source:
    """One folder of model files, on disk or on the hub."""

    location: str
    digest: str
    revision: str | None = None  # The commit, for a hub repository.
    subfolder: str = ""
    declared_base: str | None = None  # What an adapter says that it was trained on.
    parameters: int = 0  # An estimate, for a full checkpoint.
    quantised: bool = False
    changes_nothing: bool = False  # An adapter whose updates are all zero.

    @property
    def served(self) -> bool:
        """Whether `location` is a server's URL, and there are no files."""
        return self.location.startswith(("http://", "https://"))

    def files(self, *, complete: bool = False) -> Files:
        """The files, after a download if one is needed. To be `complete` it asks the hub."""
        if self.revision is None:
            return Files.on_disk(Path(self.location))
        files = hub.Snapshot(self.location, self.revision, self.subfolder).files(complete=complete)
        headers.check(files)
        return files

    def config(self) -> dict[str, Any]:
        """Without a download of any weights."""
        if self.revision is None:
            return self.files().config()
        snapshot = hub.Snapshot(self.location, self.revision, self.subfolder)
        return snapshot.outline(complete=False).config()

    def folder(self, *, complete: bool = False) -> Path:
        return (
            Path(self.location) if self.revision is None else self.files(complete=complete).folder
        )


@dataclass(frozen=True)
class Checkpoint:
    name: str
    base: Source
    adapters: tuple[Source, ...] = ()
    system_prompt: str | None = None
    chat_template: str | None = None
    template_options: dict[str, Any] = field(default_factory=dict)
    date: str = "2026-01-01"
    dtype: str = "float32"
    device: str = "auto"
    trust_remote_code: bool = False

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.base, *self.adapters)

    @property
    def weight_bytes(self) -> int:
        if self.base.served:
            return 0
        return sum(path.stat().st_size for path in self.base.files().tensor_files())

    @property
    def fingerprint(self) -> str:
        chat = [self.system_prompt, self.chat_template, self.template_options, self.date]
        return digest([[source.digest for source in self.sources], chat, self.dtype])


def choose_dtype(checkpoints: Sequence[Checkpoint]) -> str:
    """One dtype for models that are compared. Free memory has no say, so that caches stay valid."""
    if any(checkpoint.base.quantised for checkpoint in checkpoints):
        return "bfloat16"  # Their kernels work in 16 bits, whatever is asked for.
    largest = max((checkpoint.base.parameters for checkpoint in checkpoints), default=0)
    return "float32" if largest <= _MOST_IN_FLOAT32 else "bfloat16"


def _identity(location: str) -> str:
    """One spelling for all the ways to write a folder or a hub id, whatever the revision."""
    cached = _CACHED_REPOSITORY.sub(lambda found: found[1].replace("--", "/"), location)
    path = Path(cached).expanduser()
    return str(path.resolve()) if path.exists() else cached.partition("@")[0].rstrip("/").casefold()


def _is_named(source: Source, declared: str) -> bool:
    revision = declared.partition("@")[2]
    if source.revision and re.fullmatch("[0-9a-f]{40}", revision) and revision != source.revision:
        return False
    places = (source.location, f"{source.location}/{source.subfolder}")
    return _identity(declared) in map(_identity, places)


def warnings(suspect: Checkpoint, reference: Checkpoint) -> list[str]:
    """Reasons to doubt that the two models differ by their fine-tuning alone."""
    found = []
    for checkpoint in (suspect, reference):
        for at, adapter in enumerate(checkpoint.adapters):
            below, declared = checkpoint.sources[: at + 1], adapter.declared_base
            if declared and not any(_is_named(source, declared) for source in below):
                found.append(
                    f"The adapter {adapter.location} was trained on {declared}, and runs here on "
                    f"{below[-1].location}. Unless that is a copy, this is another model."
                )
            if adapter.changes_nothing:
                found.append(
                    f"The adapter {adapter.location} changes nothing: every lora_B is zero, as "
                    "before training. Check that the trained weights were the ones saved."
                )
    ours, theirs = (c.adapters[0].declared_base if c.adapters else "" for c in (suspect, reference))
    if ours and theirs and _identity(ours) != _identity(theirs):
        found.append(
            f"The adapters name different bases, {ours} and {theirs}. What differs between those "
            "counts as the suspect's."
        )
    return list(dict.fromkeys(found))
