"""From a model as the user names it to a `Checkpoint` with pinned, fingerprinted sources."""

from contextlib import suppress
from pathlib import Path

from loyallens.errors import InputError
from loyallens.models import headers, hub
from loyallens.models.checkpoint import Source
from loyallens.models.files import GGUF, Files
from loyallens.models.served_source import served_source
from loyallens.models.size import estimated_parameters
from loyallens.project import store
from loyallens.project.fingerprint import digest, remembered_file_digest

_DEEPEST_STACK = 8


def _source(
    files: Files, location: str, fingerprint: str, commit: str | None = None, subfolder: str = ""
) -> Source:
    config = files.config()
    if not files.is_adapter:
        size, quantised = estimated_parameters(config), bool(config.get("quantization_config"))
        return Source(location, fingerprint, commit, subfolder, None, size, quantised)
    base, revision = str(config.get("base_model_name_or_path") or ""), config.get("revision")
    if base and revision and not Path(base).exists():
        base = f"{base}@{revision}"
    inert = headers.changes_nothing(files)
    return Source(location, fingerprint, commit, subfolder, base, changes_nothing=inert)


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
        if key not in self._seen and Source(location, "").served:
            if revision or subfolder:
                raise InputError("A served model has no revision or subfolder. Remove it.")
            self._seen[key] = served_source(location, self._memo, refresh=self._refresh)
        if key not in self._seen:
            path = Path(location).expanduser()
            if location and path.exists():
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
            elif not declared:
                raise InputError(
                    f"The adapter {stack[0].location} has no base_model_name_or_path in its "
                    "adapter_config.json. Name the base model with --base (`base:` in a config)."
                )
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
        if folder.suffix == ".gguf" and folder.is_file():
            raise InputError(f"{folder} {GGUF}")
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Name the folder that holds the model.")
        files = Files.on_disk(folder)
        headers.check(files)
        digests = {name: remembered_file_digest(folder / name, self._memo) for name in files.names}
        return _source(files, str(folder), digest(digests))

    def _remote(self, location: str, revision: str | None, subfolder: str) -> Source:
        name, _, suffix = location.partition("@")
        parts = name.split("/")
        repo, subfolder = "/".join(parts[:2]), "/".join(filter(None, [*parts[2:], subfolder]))
        revision = revision or suffix or None
        note = self._memo / f"pinned-{digest([repo, revision, subfolder])}.json"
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
        snapshot = hub.Snapshot(repo, commit, subfolder)
        files = snapshot.outline()
        files.weights()  # Refuses a repository that can be read in two ways, or in none.
        if files.is_adapter:  # Small enough to look inside now. A full checkpoint has its own job.
            headers.check(snapshot.files(complete=False))
        source = _source(files, repo, digest([commit, subfolder]), commit, subfolder)
        store.write_json(note, {**store.plain(source), "seal": digest(source)}, record=False)
        return source
