"""The Hugging Face hub: pinned revisions, downloads, and failures put in the user's terms."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path, PurePosixPath

from loyallens.errors import InputError, first_line

MODEL_SUFFIXES = (".json", ".jinja", ".txt", ".model", ".tiktoken", ".py", ".safetensors", ".bin")
_TRAINING_FILES = ("training_args", "trainer_state", "optimizer", "scheduler", "consolidated")


def model_files(names: list[str]) -> list[str]:
    """The files of one folder that make the model. Pickles count only without safetensors."""
    names = [n for n in names if n.endswith(MODEL_SUFFIXES) and not n.startswith(_TRAINING_FILES)]
    safe = any(name.endswith(".safetensors") for name in names)
    return sorted(name for name in names if not (safe and name.endswith(".bin")))


def has_weights(folder: Path) -> bool:
    return any(name.endswith((".safetensors", ".bin")) for name in model_files(listing(folder)))


def listing(folder: Path) -> list[str]:
    return [file.name for file in folder.iterdir() if file.is_file()]


@contextmanager
def _explained(repo: str) -> Iterator[None]:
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
        raise InputError(
            f"{repo!r} is not a folder here, is not in the local cache, and could not be fetched "
            f"from the hub ({first_line(error)}). Check the name, then run once with a network "
            "connection and, for a gated repository, `hf auth login`."
        ) from None


def resolve_revision(repo: str, revision: str | None) -> str:
    import huggingface_hub

    with _explained(repo):
        return str(huggingface_hub.resolve_revision(repo, revision=revision).resolved)


def snapshot(
    repo: str, commit: str, subfolder: str, *, only: str | None = None, complete: bool = True
) -> Path:
    """The local folder of a repository's model files, or of `only` those that match a pattern.

    Other programs leave the cache with some of a model's files. To `complete` it asks the hub.
    """
    import huggingface_hub

    def fetch(patterns: list[str], *, offline: bool) -> Path:
        allowed = [str(PurePosixPath(subfolder, pattern)) for pattern in patterns]
        ignored = [str(PurePosixPath(subfolder, f"{p}*")) for p in ("*/", *_TRAINING_FILES)]
        root = huggingface_hub.snapshot_download(
            repo,
            revision=commit,
            allow_patterns=allowed,
            ignore_patterns=ignored,
            local_files_only=offline,
        )
        return Path(root, subfolder)

    small = [f"*{suffix}" for suffix in MODEL_SUFFIXES[:-2]]
    choices = [[only]] if only else [[*small, "*.safetensors"], [*small, "*.bin"]]
    with _explained(repo):
        for offline, patterns in product([False] if complete else [True, False], choices):
            with suppress(*[huggingface_hub.errors.LocalEntryNotFoundError] * offline):
                folder = fetch(patterns, offline=offline)
                if any(folder.glob(patterns[-1])):
                    return folder
    place = f"{repo}/{subfolder}".rstrip("/")
    raise InputError(f"{place} holds no {only or 'weights'}. Name the subfolder with the model.")
