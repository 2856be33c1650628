"""The Hugging Face hub: pinned revisions, downloads, and failures put in the user's terms."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from loyallens.errors import InputError, first_line
from loyallens.models.files import ADAPTER_CONFIG, CONFIG, Files, template_in

_REMEDIES = {
    401: "Run `hf auth login`.",
    403: "Check that your token may read this repository, and that no proxy blocks its files.",
    429: "That is a rate limit: wait a few minutes, or run `hf auth login` for a higher one.",
}


def _status(error: BaseException | None) -> int | None:
    """The hub library reports most refusals as a miss in its cache, with the response as cause."""
    while error is not None:
        if (response := getattr(error, "response", None)) is not None:
            return int(response.status_code)
        error = error.__cause__
    return None


@contextmanager
def _explained(repo: str, wanted: Sequence[str] = ()) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError:
        raise InputError(
            f"{repo} is gated. Accept its terms on its hub page, then run `hf auth login`."
        ) from None
    except errors.RevisionNotFoundError:
        raise InputError(f"{repo} has no such revision. Check the branch, tag or commit.") from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise InputError(
            f"{repo!r} is neither a folder here nor a repository that you can see on the hub. "
            "Check the spelling; for a private repository, run `hf auth login`."
        ) from None
    except (
        errors.RevisionResolutionError,
        errors.LocalEntryNotFoundError,
        errors.OfflineModeIsEnabled,
        errors.HTTPError,
    ) as error:
        what = f"{', '.join(wanted[:4])} of {repo}" if wanted else repr(repo)
        if status := _status(error):
            remedy = _REMEDIES.get(status, "Try again later.")
            raise InputError(
                f"The hub answered HTTP {status} when asked for {what}. {remedy}"
            ) from None
        raise InputError(
            f"{what} is not on this machine, and could not be fetched from the hub "
            f"({first_line(error)}). Check the name, then run once with a network connection and, "
            "for a gated repository, `hf auth login`."
        ) from None


def resolve_revision(repo: str, revision: str | None) -> str:
    import huggingface_hub

    with _explained(repo):
        return str(huggingface_hub.resolve_revision(repo, revision=revision).resolved)


@dataclass(frozen=True)
class Snapshot:
    """One folder of a repository, at one commit."""

    repo: str
    commit: str
    subfolder: str

    @property
    def _folder(self) -> Path:
        from huggingface_hub import constants, file_download

        name = file_download.repo_folder_name(repo_id=self.repo, repo_type="model")
        cache = Path(constants.HF_HUB_CACHE).expanduser()
        return cache / name / "snapshots" / self.commit / self.subfolder

    def _download(self, names: Sequence[str], *, named: bool = True) -> None:
        import huggingface_hub

        patterns = [glob.escape(str(PurePosixPath(self.subfolder, name))) for name in names]
        with _explained(self.repo, names if named else ()):
            huggingface_hub.snapshot_download(
                self.repo, revision=self.commit, allow_patterns=patterns
            )
            # With no listing of its own, the library takes any cached folder for complete.
            if named and self._missing(names):
                raise huggingface_hub.errors.LocalEntryNotFoundError("it cannot be reached")

    def _missing(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if not (self._folder / name).exists()]

    def _fetch(self, needed: Sequence[str], useful: Sequence[str] = ()) -> None:
        if missing := self._missing(needed):
            self._download(missing)
        if missing := self._missing(useful):
            with suppress(InputError):  # Other programs cache only what they read.
                self._download(missing)

    def _listed(self) -> dict[str, int] | None:
        import huggingface_hub

        try:
            tree = huggingface_hub.get_cached_repo_tree(self.repo, revision=self.commit)
        except huggingface_hub.errors.CachedRepoTreeNotFoundError:
            return None
        prefix = f"{self.subfolder}/".lstrip("/")
        return {f.path.removeprefix(prefix): f.size for f in tree if f.path.startswith(prefix)}

    def outline(self, *, complete: bool = True) -> Files:
        """The folder's listing, with the files that say which weights it holds."""
        with _explained(self.repo):
            sizes = self._listed()
        if sizes is None and (complete or not self._folder.is_dir()):
            self._download([CONFIG, ADAPTER_CONFIG], named=False)  # Caches the listing too.
            sizes = self._listed()
        if sizes is None:
            sizes = Files.on_disk(self._folder).sizes if self._folder.is_dir() else {}
        # The hub converts pickles and keeps both. Whoever loads the repository gets the conversion.
        if {"model.safetensors", "model.safetensors.index.json"} & set(sizes):
            sizes = {name: size for name, size in sizes.items() if "pytorch_model" not in name}
        files = Files(self._folder, sizes, f"{self.repo}/{self.subfolder}".rstrip("/"))
        configs = [name for name in (CONFIG, ADAPTER_CONFIG) if name in sizes]
        self._fetch(configs, files.indexes if complete else ())
        return files

    def files(self, *, complete: bool) -> Files:
        """With all that decides the model's answers. To be `complete`, all that it might read."""
        files = self.outline(complete=complete)
        self._fetch([name for name in files.weights() if name in files.indexes])
        self._fetch([*files.decisive, *files.weights()], files.settings if complete else ())
        if "chat_template.json" in files.sizes and not template_in(files.folder):
            self._fetch(["chat_template.json"])
        return files
