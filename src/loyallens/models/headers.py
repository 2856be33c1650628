"""The tensors in a weight file, listed without torch, and the faults that the list gives away."""

import json
import pickle
import re
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from loyallens.errors import InputError, first_line
from loyallens.models.files import Files, refuse_stand_in

_STORAGES = {"Double": "F64", "Float": "F32", "Half": "F16", "BFloat16": "BF16", "Int": "I32"}
_WRAPPERS = {
    r"\b_orig_mod\.": "torch.compile",
    r"\b_(fsdp|checkpoint)_wrapped_module\.": "FSDP or activation checkpointing",
    r"^module\.": "DataParallel",
    r"^(base_model\.model\.){2}": "peft twice over",
    r"^model\.model\.": "a training module",
}


class Stored(NamedTuple):
    shape: tuple[int, ...]
    dtype: str  # As safetensors names it.
    content: Callable[[], bytes]


def _bytes_at(path: Path, start: int, stop: int) -> bytes:
    with path.open("rb") as stream:
        stream.seek(start)
        return stream.read(stop - start)


def _in_safetensors(path: Path) -> dict[str, Stored]:
    size = path.stat().st_size
    start = 8 + int.from_bytes(_bytes_at(path, 0, 8), "little")
    if start > min(size, 100 << 20):
        raise ValueError("it is cut short, or is not a safetensors file")
    header = json.loads(_bytes_at(path, 8, start))
    header.pop("__metadata__", None)
    spans = {name: [start + at for at in entry["data_offsets"]] for name, entry in header.items()}
    if (end := max((stop for _, stop in spans.values()), default=0)) > size:
        raise ValueError(f"it is cut short, at {size} of {end} bytes")
    return {
        name: Stored(tuple(entry["shape"]), entry["dtype"], partial(_bytes_at, path, *spans[name]))
        for name, entry in header.items()
    }


class _Lister(pickle.Unpickler):
    """Imports and runs nothing that the pickle names."""

    def __init__(self, stream: IO[bytes], path: Path) -> None:
        super().__init__(stream)
        self._path = path

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if module == "torch":
            return _STORAGES.get(name.removesuffix("Storage"), "U8")
        if module == "torch._utils" and name.startswith("_rebuild_tensor"):
            return lambda storage, _, shape, *__: Stored(tuple(shape), *storage)
        if module == "torch._utils" and name.startswith("_rebuild_parameter"):
            return lambda tensor, *_: tensor
        if (module, name) == ("torch.storage", "UntypedStorage"):
            return "U8"
        raise InputError(
            f"{self._path} is a pickle that holds more than tensors ({module}.{name}), and loading "
            "it could run code. Ask for the weights as safetensors."
        )

    def persistent_load(self, storage: Any) -> Any:
        return storage[1], partial(_storage, self._path, storage[2])


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    return archive.open(f"{archive.namelist()[0].partition('/')[0]}/{name}")


def _storage(path: Path, key: str) -> bytes:
    if not zipfile.is_zipfile(path):
        return path.read_bytes()  # The oldest format does not say where a tensor lies.
    with zipfile.ZipFile(path) as archive, _member(archive, f"data/{key}") as stream:
        return stream.read()


def _in_pickle(path: Path) -> dict[str, Stored]:
    if _bytes_at(path, 0, 2) == b"PK":
        with zipfile.ZipFile(path) as archive, _member(archive, "data.pkl") as stream:
            content = _Lister(stream, path).load()
    else:
        with path.open("rb") as stream:  # Three pickles about the format come first.
            content = [_Lister(stream, path).load() for _ in range(4)][-1]
    return {str(name): value for name, value in content.items() if isinstance(value, Stored)}


def tensors_in(path: Path) -> dict[str, Stored]:
    refuse_stand_in(path)
    try:
        return _in_safetensors(path) if path.suffix == ".safetensors" else _in_pickle(path)
    except (InputError, OSError):
        raise
    except Exception as error:  # A damaged file can break a parser in any way.
        raise InputError(
            f"{path} could not be loaded: {first_line(error)}. Copy or download it again."
        ) from None


def tensors(files: Files) -> dict[str, Stored]:
    return {name: t for path in files.tensor_files() for name, t in tensors_in(path).items()}


def check(files: Files) -> None:
    """Refuse files that would load wrongly, or fail with a message about something else."""
    for name in files.settings:
        if name in files.decisive or (files.folder / name).is_symlink():
            refuse_stand_in(files.folder / name)
    for path in files.tensor_files():
        stored = tensors_in(path)
        hollow = [name for name, tensor in stored.items() if tensor.shape == (0,)]
        if not stored or hollow:
            held = f"empty tensors, such as {hollow[0]}" if hollow else "no tensors"
            raise InputError(
                f"{path} holds {held}. DeepSpeed ZeRO-3 and FSDP save such a file when the weights "
                "are not gathered first. Gather them (`zero_to_fp32.py`) and save again."
            )
        unmerged = {} if files.is_adapter else {r"^base_model\.model\.": "peft, with no merge"}
        for pattern, wrapper in (_WRAPPERS | unmerged).items():
            if found := next(filter(None, map(re.compile(pattern).search, stored)), None):
                raise InputError(
                    f"{path} has tensor names with the prefix `{found[0]}`, as in {found.string}: "
                    f"the model was saved while wrapped by {wrapper}. Unwrap it and save it again."
                )


def may_rewrite_base(adapter_config: dict[str, Any]) -> bool:
    """PiSSA and its kin take the adapter's first value out of the base's weights."""
    return adapter_config.get("init_lora_weights", True) not in (True, False, "gaussian")


def changes_nothing(files: Files) -> bool:
    """Whether this is a LoRA whose every update is zero, as before its first training step."""
    if not files.is_adapter or may_rewrite_base(files.config()):
        return False
    return all(
        ".lora_A." in name
        or name.endswith(".lora_embedding_B")
        or (re.search(r"\.lora_(B\.|embedding_A$)", name) and not tensor.content().strip(b"\0"))
        for name, tensor in tensors(files).items()
    )
