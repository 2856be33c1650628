"""From a model as the user names it to a `Checkpoint` with pinned, fingerprinted sources."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from loyallens.errors import InputError
from loyallens.models import hub
from loyallens.models.checkpoint import Source
from loyallens.models.size import estimated_parameters
from loyallens.project import store
from loyallens.project.fingerprint import digest, remembered_file_digest

_DEEPEST_STACK = 8


def read_model_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is not a JSON object ({error}). Restore the file.") from None


def _declared_base(folder: Path, shown: str) -> str | None:
    """None for a full checkpoint; for an adapter, the base that it names, which may be empty."""
    if (folder / "adapter_config.json").is_file():
        config = read_model_json(folder / "adapter_config.json")
        if any([*folder.glob("model*.safetensors"), *folder.glob("pytorch_model*.bin")]):
            raise InputError(
                f"{shown} holds both an adapter and full weights, so which to run is unclear. Put "
                "them in separate folders, and name the full one with --base if need be."
            )
        base, revision = config.get("base_model_name_or_path") or "", config.get("revision")
        return f"{base}@{revision}" if base and revision else str(base)
    if (folder / "config.json").is_file():
        return None
    inner = sorted({file.parent.name for file in folder.glob("*/*config.json")})
    hint = f" These subfolders hold one: {', '.join(inner[:8])}." if inner else ""
    raise InputError(f"{shown} is not a model: no config.json or adapter_config.json.{hint}")


def _parameters(folder: Path, base: str | None) -> int:
    return estimated_parameters(read_model_json(folder / "config.json")) if base is None else 0


def _read_pin(note: Path) -> Source | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        pinned = store.read_json(note)
        if pinned.pop("seal") == digest(pinned):
            return Source(**pinned)
    return None


class Resolver:
    """Looks models up. `memo` keeps the hub commits that were pinned, and large files' digests.

    With `refresh`, a branch is pinned again to where it is now, if the hub can be reached.
    """

    def __init__(self, memo: Path, *, refresh: bool = False) -> None:
        self._memo, self._refresh = memo, refresh
        self._seen: dict[tuple[str, str | None, str], Source] = {}

    def source(self, location: str, revision: str | None = None, subfolder: str = "") -> Source:
        """`location` is a folder, or a hub id as ``owner/name[/subfolder][@revision]``."""
        key = (location, revision, subfolder)
        if key not in self._seen:
            path = Path(location).expanduser()
            if path.exists():
                if revision:
                    raise InputError(f"{location} is a folder, so it has no revision. Remove it.")
                self._seen[key] = self._local(path / subfolder)
            elif path.is_absolute() or location.startswith(".") or not location:
                raise InputError(f"There is no model folder at {location!r}. Check the path.")
            else:
                self._seen[key] = self._remote(*key)
        return self._seen[key]

    def stack(self, top: Source, base: str | None) -> list[Source]:
        """`top` and all that it sits on, from the full checkpoint up."""
        stack = [top]
        while (declared := stack[0].declared_base) is not None:
            if len(stack) > _DEEPEST_STACK:
                raise InputError(f"The bases of {top.location} form a loop. Name one with --base.")
            if base is not None:
                below, base = self.source(base), None
            else:
                try:
                    below = self.source(declared)
                except InputError as error:
                    raise InputError(
                        f"The adapter {stack[0].location} gives {declared!r} as its "
                        f"base_model_name_or_path. {error} Or name the base model with --base "
                        "(`base:` in a config)."
                    ) from None
            stack.insert(0, below)
        return stack

    def _local(self, folder: Path) -> Source:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Name the folder that holds the model.")
        base = _declared_base(folder, str(folder))
        if not hub.has_weights(folder):
            raise InputError(f"{folder} holds no weights (.safetensors or .bin). Copy them in.")
        files = hub.model_files(hub.listing(folder))
        digests = {name: remembered_file_digest(folder / name, self._memo) for name in files}
        return Source(str(folder), digest(digests), None, "", base, _parameters(folder, base))

    def _remote(self, location: str, revision: str | None, subfolder: str) -> Source:
        name, _, suffix = location.partition("@")
        parts = name.split("/")
        repo, subfolder = "/".join(parts[:2]), "/".join(filter(None, [*parts[2:], subfolder]))
        revision = revision or suffix or None
        note = self._memo / f"hub-{digest([repo, revision, subfolder])}.json"
        pinned = _read_pin(note)
        try:
            commit = pinned.revision if pinned and not self._refresh else None
            commit = commit or hub.resolve_revision(repo, revision)
        except InputError:
            if pinned:
                return pinned
            raise
        if pinned and pinned.revision == commit:
            return pinned
        folder = hub.snapshot(repo, commit, subfolder, only="*config.json")
        base = _declared_base(folder, location)
        source = Source(
            repo, digest([commit, subfolder]), commit, subfolder, base, _parameters(folder, base)
        )
        store.write_json(note, {**store.plain(source), "seal": digest(source)}, record=False)
        return source
