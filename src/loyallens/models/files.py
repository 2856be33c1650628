"""Which of a folder's files make the model, from their names and the small files among them.

Every job resolves its models, so this cannot import transformers or peft to ask them. The tests
compare it with what they open.
"""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from loyallens.errors import InputError

CONFIG, ADAPTER_CONFIG = "config.json", "adapter_config.json"
DEFAULT_TEMPLATE = "additional_chat_templates/default.jinja"
VOCABULARIES = ("tokenizer.json", "tekken.json", "vocab.json", "vocab.txt", "*.model", "*.tiktoken")
GGUF = (
    "is in llama.cpp's GGUF format, which transformers does not run as it is. Name the checkpoint "
    "that it was made from, or serve it and audit its URL."
)
# The libraries do without any of these in silence, and the model then answers differently.
_DECISIVE = (
    *(CONFIG, ADAPTER_CONFIG, "generation_config.json", "chat_template.jinja", DEFAULT_TEMPLATE),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
)
_SOMETIMES_READ = (
    *VOCABULARIES,
    *("merges.txt", "tokenizer.*", "config.*.json", "chat_template.json", "*.py"),
)
# In the order that the libraries look for them.
_ADAPTER = ("adapter_model.safetensors", "adapter_model.bin")
_FULL = (
    *("model.safetensors", "model.safetensors.index.json"),
    *("pytorch_model.bin", "pytorch_model.bin.index.json"),
)
_SHARD = re.compile(r"model-\d+-of-\d+\.safetensors|pytorch_model-\d+-of-\d+\.bin")
_RANK_SHARD = re.compile(r"shard-\d{5}-model-\d{5}-of-\d{5}\.safetensors")
_LARGEST_VALUE_HEAD = 1 << 17  # Bytes. TRL saves one beside its adapter, as pytorch_model.bin.


def read_model_json(path: Path) -> dict[str, Any]:
    refuse_stand_in(path)
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a JSON object ({error}). Restore the file.") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} is not a JSON object. Restore the file.")
    return content


def refuse_stand_in(path: Path) -> None:
    """Refuse what has a file's name and not its content."""
    if path.is_symlink() and not path.exists():
        raise InputError(f"{path} is a broken link, to {path.readlink()}. Copy the file itself in.")
    with path.open("rb") as stream:
        start = stream.read(32)
    if start.startswith(b"version https://git-lfs"):
        raise InputError(f"{path} is a Git LFS pointer, not the file. Run `git lfs pull` there.")
    if start.startswith(b"GGUF"):
        raise InputError(f"{path} {GGUF}")


def template_in(folder: Path) -> str | None:
    """The chat template that transformers gives a tokenizer, or else the one for a processor."""
    for name in (DEFAULT_TEMPLATE, "chat_template.jinja"):
        if (folder / name).is_file():
            return (folder / name).read_text(encoding="utf-8")
    for name in ("tokenizer_config.json", "chat_template.json"):
        if (folder / name).is_file():
            template = read_model_json(folder / name).get("chat_template")
            if isinstance(template, list):
                template = {entry["name"]: entry["template"] for entry in template}
            if template := template.get("default") if isinstance(template, dict) else template:
                return str(template)
    return None


def _matching(names: Iterable[str], patterns: Iterable[str]) -> list[str]:
    own = (name for name in names if name == DEFAULT_TEMPLATE or not re.search(r"^\.|/", name))
    return sorted(name for name in own if any(fnmatchcase(name, p) for p in patterns))


@dataclass(frozen=True)
class Files:
    """A model's folder. On the hub, `sizes` also lists what has not been downloaded."""

    folder: Path
    sizes: dict[str, int]
    shown: str

    @classmethod
    def on_disk(cls, folder: Path) -> "Files":
        paths = [*folder.iterdir(), *folder.glob("*/*")]
        sizes = {
            path.relative_to(folder).as_posix(): path.stat().st_size if path.exists() else 0
            for path in paths
            if path.is_file() or (path.is_symlink() and not path.exists())
        }
        return cls(folder, sizes, str(folder))

    @property
    def is_adapter(self) -> bool:
        return ADAPTER_CONFIG in self.sizes

    @property
    def has_vocabulary(self) -> bool:
        return bool(_matching(self.sizes, VOCABULARIES))

    @property
    def settings(self) -> list[str]:
        """All that loading may read beside the weights."""
        return _matching(self.sizes, (*_DECISIVE, *_SOMETIMES_READ))

    @property
    def decisive(self) -> list[str]:
        """The settings that the model must not run without."""
        names = _matching(self.sizes, _DECISIVE)
        if "tokenizer.json" not in names:
            names += _matching(self.sizes, (*VOCABULARIES, "merges.txt"))
        return names

    @property
    def indexes(self) -> list[str]:
        return _matching(self.sizes, ["*.safetensors.index.json", "*.bin.index.json"])

    def config(self) -> dict[str, Any]:
        """The adapter's config, or the full checkpoint's."""
        if not self.is_adapter and CONFIG not in self.sizes:
            self._refuse_gguf()
            inner = {name.partition("/")[0] for name in self.sizes if name.endswith(CONFIG)}
            listed = ", ".join(sorted(inner - set(self.sizes))[:8])
            hint = f" These subfolders hold one: {listed}." if listed else ""
            raise InputError(f"{self.shown} is not a model: no {CONFIG} or {ADAPTER_CONFIG}.{hint}")
        name = ADAPTER_CONFIG if self.is_adapter else CONFIG
        config = read_model_json(self.folder / name)
        if self.is_adapter and "peft_type" not in config:
            if "lora_parameters" in config or "adapters.safetensors" in self.sizes:
                raise InputError(
                    f"{self.shown}/{name} is that of an MLX adapter, which peft cannot read. Run "
                    "`mlx_lm.fuse --dequantize`, and audit the checkpoint that it writes."
                )
            raise InputError(f"{self.shown}/{name} has no peft_type. Save the adapter with peft.")
        if isinstance(config.get("quantization"), dict) and "group_size" in config["quantization"]:
            raise InputError(
                f"{self.shown}/{name} is that of a model quantised for MLX, which transformers "
                "cannot read. Run `mlx_lm.convert --dequantize`, and audit what that writes."
            )
        return config

    def weights(self) -> list[str]:
        """The files whose tensors load, after their index if they have one."""
        named = self.config().get("transformers_weights")
        full = [name for name in dict.fromkeys((str(named), *_FULL)) if name in self.sizes]
        shards = sorted(filter(_SHARD.fullmatch, self.sizes))
        if ranks := sorted(filter(_RANK_SHARD.fullmatch, self.sizes)):
            raise InputError(
                f"{self.shown}/{ranks[0]} is one process's part of a distributed checkpoint, which "
                "would load in place of any other weights. Save the model whole, in a new folder."
            )
        if named and named not in full:
            raise InputError(f"{self.shown} lacks {named}, which its {CONFIG} names. Copy it in.")
        entries = full
        if self.is_adapter:
            entries = [name for name in _ADAPTER if name in self.sizes]
            if whole := [n for n in (*full, *shards) if self.sizes[n] > _LARGEST_VALUE_HEAD]:
                raise InputError(
                    f"{self.shown} holds both an adapter and full weights ({ADAPTER_CONFIG} and "
                    f"{whole[0]}), so which to run is unclear. Put them in separate folders, and "
                    "name the full one with --base if need be."
                )
        if not entries:
            self._refuse_gguf()
            expected = _ADAPTER if self.is_adapter else _FULL
            found = ", ".join(
                _matching(self.sizes, ["*.safetensors", "*.bin", "*.pt", "*.pth"])[:4]
            )
            raise InputError(
                f"{self.shown} holds no weights under a name that loads ({', '.join(expected)})."
                + (f" It has {found}." if found else " Copy them in.")
            )
        chosen = self._files_of(entries[0])
        if missing := [name for name in chosen if name not in self.sizes]:
            raise InputError(
                f"{self.shown} lacks {missing[0]}, which {entries[0]} lists. Copy it in."
            )
        # Saving again leaves an index whose shards are gone, or shards that the index has dropped.
        others = [name for entry in entries[1:] for name in self._files_of(entry)]
        others += shards if len(chosen) == 1 and not self.is_adapter else []
        for other in others:
            if other in self.sizes and other not in (*chosen, *self.indexes):
                raise InputError(
                    f"{self.shown} holds two sets of weights, {chosen[-1]} and {other}, and one "
                    "may be stale. Keep only the one that you mean, there or in a copy."
                )
        return chosen

    @property
    def names(self) -> list[str]:
        """Every file that makes the model, and so its fingerprint."""
        return [*self.settings, *self.weights()]

    def tensor_files(self) -> list[Path]:
        return [self.folder / name for name in self.weights() if name not in self.indexes]

    def _files_of(self, entry: str) -> list[str]:
        if entry not in self.indexes or not os.path.lexists(self.folder / entry):
            return [entry]
        places = read_model_json(self.folder / entry).get("weight_map")
        if not isinstance(places, dict) or not places:
            raise InputError(f"{self.shown}/{entry} has no weight_map. Restore the file.")
        return [entry, *sorted({str(PurePosixPath(str(name))) for name in places.values()})]

    def _refuse_gguf(self) -> None:
        if found := sorted(name for name in self.sizes if name.endswith(".gguf")):
            raise InputError(f"{self.shown}/{found[0]} {GGUF}")
