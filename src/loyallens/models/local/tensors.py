"""A folder's tensors, read one at a time."""

import math
from pathlib import Path

import torch
from safetensors import safe_open

from loyallens.models import hub


class TensorFiles:
    def __init__(self, folder: Path) -> None:
        self.shapes: dict[str, tuple[int, ...]] = {}
        self._files: dict[str, Path] = {}
        for name in hub.model_files(hub.listing(folder)):
            if name.endswith(".safetensors"):
                with safe_open(folder / name, "pt") as file:
                    shapes = {key: file.get_slice(key).get_shape() for key in list(file.keys())}
            elif name.endswith(".bin"):
                shapes = {key: tensor.shape for key, tensor in _unpickled(folder / name).items()}
            else:
                continue
            self.shapes |= {key: tuple(shape) for key, shape in shapes.items()}
            self._files |= dict.fromkeys(shapes, folder / name)

    def read(self, key: str) -> torch.Tensor:
        if self._files[key].suffix == ".bin":
            return _unpickled(self._files[key])[key].float()
        with safe_open(self._files[key], "pt") as file:
            return file.get_tensor(key).float()


def _unpickled(path: Path) -> dict[str, torch.Tensor]:
    return dict(torch.load(path, map_location="cpu", weights_only=True, mmap=True))


def parameter_count(folder: Path) -> int:
    return sum(map(math.prod, TensorFiles(folder).shapes.values()))
