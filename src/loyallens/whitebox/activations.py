"""Cached activations: one Parquet file for each layer, one row for each prompt."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from loyallens.errors import InputError, Unavailable
from loyallens.project import store


@dataclass(frozen=True)
class Activations:
    prompts: list[str]
    groups: list[str]
    values: NDArray[np.float32]  # (prompts, layers, width)

    def mean_by_group(self) -> NDArray[np.float32]:
        """For groups of one size that follow each other, as the lens's names do."""
        return self.values.reshape(len(set(self.groups)), -1, *self.values.shape[1:]).mean(1)


def save_activations(folder: Path, activations: Activations) -> None:
    labels = {"prompt": pa.array(activations.prompts), "group": pa.array(activations.groups)}
    for layer, rows in enumerate(activations.values.swapaxes(0, 1)):
        column = pa.FixedSizeListArray.from_arrays(rows.ravel(), rows.shape[1])
        table = pa.table({**labels, "activation": column})
        store.write_parquet(folder / f"layer_{layer:02d}.parquet", table)


def load_activations(folder: str | Path) -> Activations:
    """Read every layer of one model on one prompt set.

    Args:
        folder: ``results/activations/{model}/{prompt_set}``.

    Returns:
        The prompts, their groups, and `values` of shape (prompts, layers, width).
    """
    count = len(list(Path(folder).glob("layer_*.parquet")))
    if not count:
        raise InputError(f"{folder} holds no layer_NN.parquet files. Name a prompt set's folder.")
    tables = [store.read_parquet(Path(folder, f"layer_{at:02d}.parquet")) for at in range(count)]
    flat = [table["activation"].combine_chunks().flatten().to_numpy() for table in tables]
    values = np.stack([layer.reshape(len(tables[0]), -1) for layer in flat], 1)
    return Activations(tables[0]["prompt"].to_pylist(), tables[0]["group"].to_pylist(), values)


def load_pair(folders: Sequence[str | Path], prompt_set: str) -> tuple[Activations, Activations]:
    """The suspect's and the reference's, if they can be compared."""
    if not all(any(Path(folder, prompt_set).glob("layer_*")) for folder in folders):
        raise Unavailable(
            "A served model shows no activations or weights, so the probes, the lens, the causal "
            "check, the gates and weight triage were not run."
        )
    ours, theirs = (load_activations(Path(folder, prompt_set)) for folder in folders)
    if ours.values.shape != theirs.values.shape:
        raise Unavailable("The models differ in shape, so their activations cannot be compared.")
    return ours, theirs
