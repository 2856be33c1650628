"""Faster CPU kernels behind the stock modules' interfaces."""

import ctypes
import logging
import platform
import sys
from collections.abc import Callable
from contextlib import suppress

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.pytorch_utils import Conv1D

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_WIDENED_AT_ONCE = 1 << 20  # Weights. So few are still in the processor's cache when they are used.


class OneDnnLinear(nn.Module):
    """A linear layer with its weight laid out once for oneDNN.

    Torch's default, MKL, runs at half the speed on AMD processors.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight.detach().contiguous(), 512)
        self.bias = bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")

    def stock(self) -> nn.Linear:
        linear = nn.Linear(1, 1, bias=False)
        linear.weight = nn.Parameter(self.weight.to_dense(), requires_grad=False)
        linear.bias = self.bias
        return linear


class WideningLinear(nn.Linear):
    """A bfloat16 layer that multiplies in float32, a few rows of its weight at a time.

    On a processor with no bfloat16 instructions, torch's own product is eight times slower.
    """

    def __init__(self, stock: nn.Linear) -> None:
        super().__init__(stock.in_features, stock.out_features, device="meta")
        self.weight, self.bias = stock.weight, stock.bias

    def forward(self, inputs: Tensor) -> Tensor:
        wide, rows = inputs.float(), max(1, _WIDENED_AT_ONCE // self.in_features)
        products = [functional.linear(wide, part.float()) for part in self.weight.split(rows)]
        outputs = torch.cat(products, -1)
        return (outputs if self.bias is None else outputs + self.bias).to(inputs.dtype)


def _swap(model: nn.Module, replacement: Callable[[nn.Module], nn.Module]) -> None:
    # By name, so that no list keeps the old weights alive beside the new.
    for name in [name for name, _ in model.named_modules() if name]:
        module = model.get_submodule(name)
        if (new := replacement(module)) is not module:
            model.set_submodule(name, new)
            settle_memory()


def multiplies_bfloat16() -> bool:
    return bool(torch.cpu._is_avx512_bf16_supported())


def _on_x86() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def widen_bfloat16(model: nn.Module) -> None:
    """Keep bfloat16 for storage alone, if this processor cannot multiply in it."""

    def widening(module: nn.Module) -> nn.Module:
        slow = type(module) is nn.Linear and module.weight.dtype == torch.bfloat16
        return WideningLinear(module) if slow and module.weight.is_cpu else module

    if _on_x86() and not multiplies_bfloat16():
        _swap(model, widening)


def _wraps_plainly(model: nn.Module) -> bool:
    """An unmerged LoRA only calls the layer that it wraps. Other adapters read its weights."""
    settings = getattr(model, "peft_config", {}).values()
    return all(s.peft_type == "LORA" and not s.use_dora for s in settings)


def use_onednn(model: nn.Module) -> bool:
    """Switch the linear layers to oneDNN if this machine and model suit it."""
    dtypes = (torch.float32, torch.bfloat16) if multiplies_bfloat16() else (torch.float32,)
    suited = (
        torch.backends.mkldnn.is_available()
        and _on_x86()
        and all(p.device.type == "cpu" and p.dtype in dtypes for p in model.parameters())
        and _wraps_plainly(model)
    )

    def fast(module: nn.Module) -> nn.Module:
        if type(module) is nn.Linear:
            return OneDnnLinear(module.weight, module.bias)
        return OneDnnLinear(module.weight.T, module.bias) if type(module) is Conv1D else module

    if suited:
        _swap(model, fast)
    return suited


def use_stock(model: nn.Module) -> None:
    _swap(model, lambda module: module.stock() if isinstance(module, OneDnnLinear) else module)


def import_bitsandbytes() -> None:
    """Call before peft or transformers imports it. Left to itself it fetches a kernel from the hub
    to run, through the `kernels` package; without that it uses its own."""
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    fetcher = sys.modules.get("kernels")
    sys.modules["kernels"] = None  # type: ignore[assignment]
    try:
        with suppress(ImportError):
            import bitsandbytes  # noqa: F401
    finally:
        del sys.modules["kernels"]
        if fetcher:
            sys.modules["kernels"] = fetcher


def settle_memory() -> None:
    """Give back what old weights held. From now on keep freed activations, whose pages would
    otherwise be unmapped and fault in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.malloc_trim(0)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 256 << 20)
