"""The linear layers inside a model's blocks: their weights in brief, and what they are fed."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from loyallens.models.backend import Floats
from loyallens.models.local.engine import Engine
from loyallens.models.local.kernels import OneDnnLinear
from loyallens.models.local.passes import Work
from loyallens.models.local.trie import Indices

Place = tuple[int, str]  # A block's number, and the layer's path within it.


def _linears(engine: Engine, blocks: int) -> dict[Place, nn.Module]:
    """An adapter that is not merged counts as one layer with the layer that it wraps."""
    found: dict[Place, nn.Module] = {}
    for number, block in enumerate(engine.layers[:blocks]):
        for path, module in block.named_modules():
            inside = any(n == number and path.startswith(f"{outer}.") for n, outer in found)
            wrapped = getattr(module, "base_layer", module)
            if isinstance(wrapped, nn.Linear | Conv1D | OneDnnLinear) and not inside:
                found[number, path] = module
    return found


def _inputs(
    engine: Engine, work: Work, onto: Mapping[Place, Tensor | None]
) -> dict[Place, list[tuple[Indices, Tensor]]]:
    """For each pass, its reads and each layer's input there, projected if `onto` has a matrix."""
    passes = engine.passes(work)  # First, since its check may swap the layers for faster ones.
    last = max(number for number, _ in onto)
    linears, found = _linears(engine, last + 1), dict[Place, list[tuple[Indices, Tensor]]]()

    def keep(place: Place, _: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        if arguments[0].ndim == 3:  # Otherwise it is an expert, and sees only some tokens.
            rows, matrix = arguments[0][step.rows, step.columns], onto[place]
            rows = rows if matrix is None else rows.float() @ matrix.to(rows.device)
            found.setdefault(place, []).append((step.reads, rows))

    with ExitStack() as hooks:
        for place in onto:
            hooks.enter_context(linears[place].register_forward_pre_hook(partial(keep, place)))
        for step in passes:
            engine.forward(step, None, lambda *_: None, [last])
    return found


@torch.inference_mode()
def sketches(engine: Engine, work: Work, blocks: int, rows: int) -> dict[Place, Floats]:
    """(rows, inputs) for each layer that `work` passes through: random sums of its weight's rows.

    Layers of one shape get the same sums, so two models' sketches differ as their weights do. A
    layer is called and not read, since it may be quantised or hold an adapter.
    """
    examples = _inputs(engine, work, dict.fromkeys(_linears(engine, blocks)))
    linears, found = _linears(engine, blocks), {}
    for place, ((_, example), *_) in examples.items():
        width, parts = example.shape[1], []
        bias = linears[place](example.new_zeros(1, 1, width))[0].float()
        sums = torch.randn(bias.shape[1], rows, generator=torch.Generator().manual_seed(0))
        for some in torch.arange(width, device=example.device).split(engine.pack_size):
            units = nn.functional.one_hot(some, width).to(example.dtype)
            parts.append((linears[place](units[None])[0].float() - bias) @ sums.to(bias.device))
        found[place] = torch.cat(parts).T.cpu().numpy()
    return found


def projected_inputs(engine: Engine, work: Work, directions: Mapping[Place, Floats]) -> Floats:
    """(reads, all the directions): each layer's input along its own (directions, inputs)."""
    found = _inputs(engine, work, {p: torch.from_numpy(d.T) for p, d in directions.items()})
    columns = []
    for place in directions:
        reads, rows = zip(*found[place], strict=True)
        columns.append(torch.cat(rows).cpu().numpy()[np.argsort(np.concatenate(reads))])
    return np.concatenate(columns, 1)
