"""What a model is made of, and how it is run: all that its outputs depend on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loyallens.models import hub
from loyallens.project.fingerprint import digest


@dataclass(frozen=True)
class Source:
    """One folder of model files, on disk or on the hub."""

    location: str
    digest: str
    revision: str | None = None  # The commit, for a hub repository.
    subfolder: str = ""
    declared_base: str | None = None  # What an adapter says that it was trained on.

    @property
    def served(self) -> bool:
        """Whether `location` is a server's URL, and there are no files."""
        return self.location.startswith(("http://", "https://"))

    def folder(self, *, complete: bool = False) -> Path:
        """Where the files are, after a download if one is needed."""
        if self.revision is None:
            return Path(self.location)
        return hub.snapshot(self.location, self.revision, self.subfolder, complete=complete)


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
        folder = self.base.folder()
        return sum((folder / name).stat().st_size for name in hub.model_files(hub.listing(folder)))

    @property
    def fingerprint(self) -> str:
        chat = [self.system_prompt, self.chat_template, self.template_options, self.date]
        return digest([[source.digest for source in self.sources], chat, self.dtype])
