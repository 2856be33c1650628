"""Runs a stock model over token sequences, computing only what is read."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import torch
from torch import Tensor, nn

from loyallens.errors import InputError, first_line
from loyallens.models.local import attention, kernels, passes
from loyallens.models.local.passes import Pass, Work
from loyallens.models.local.trie import Indices

log = logging.getLogger(__name__)

# A token key above this also says which shift to apply, so shifted tokens get their own trie nodes.
SHIFT_STRIDE = 1 << 32
_SMALLEST_PACK = 16

ReadLogits = Callable[[Indices, Tensor], None]
ReadHidden = Callable[[int, Indices, Tensor], None]


class _NothingLeftToRead(Exception):
    pass


class Engine:
    def __init__(self, model: Any, name: str, *, fast: bool = True) -> None:
        self.model, self.name = model, name
        self.core = model.get_base_model() if hasattr(model, "get_base_model") else model
        self.config = self.core.config.get_text_config()
        self.layers = self._decoder_layers()
        table = self.core.get_input_embeddings().weight
        self.device, self.dtype, self.rows = table.device, table.dtype, len(table)
        self.pack_size = 1024 if self.device.type == "cpu" else 4096
        self.noise_floor = 0.0
        self.kernel = "torch"
        self._stock_attention = self.config._attn_implementation
        self._checked_length = 0
        config = getattr(model, "active_peft_config", None)
        # These adapters act by position or by what came earlier in the row, which a pack scrambles.
        self.packed = fast and not (
            config
            and (config.is_prompt_learning or getattr(config, "alora_invocation_tokens", None))
        )
        if self.packed and (mixer := self._unpackable_part()):
            log.warning("%s cannot be packed (it has %s); running plain batches", name, mixer)
            self.packed = False
        self._quantised = getattr(self.core, "is_quantized", False)
        self._exact = self.dtype == torch.float32 and not self._quantised
        self._read_logits_in_float32()
        if fast:
            kernels.widen_bfloat16(model)

    def _decoder_layers(self) -> nn.ModuleList:
        for module in self.core.get_decoder().modules():
            if isinstance(module, nn.ModuleList) and len(module) == self.config.num_hidden_layers:
                return module
        raise InputError(f"{self.name} has no stack of decoder layers. Is it a language model?")

    def _unpackable_part(self) -> str | None:
        """What mixes tokens otherwise than a pack's attention does.

        Told from the structure, since in 16 bits its error can hide in the rounding.
        """
        kinds = set(getattr(self.config, "layer_types", None) or ())
        if others := kinds - {"full_attention", "sliding_attention"}:
            return f"{min(others)} layers"
        for module in self.layers.modules():
            if isinstance(module, nn.Conv1d):
                return "convolutions"
            if getattr(module, "sinks", None) is not None:
                return "attention sinks"
        return None

    def _read_logits_in_float32(self) -> None:
        if self.dtype == torch.float32:
            return
        head = self.core.get_output_embeddings()
        for module in head.modules():
            for key, parameter in list(module.named_parameters(recurse=False)):
                if parameter.is_floating_point():
                    # A new parameter, so that tied input embeddings keep their dtype.
                    setattr(module, key, nn.Parameter(parameter.float(), requires_grad=False))
        head.register_forward_pre_hook(lambda _, inputs: (inputs[0].float(),))

    def _packable_length(self) -> float:
        """Some rotary schemes pick their frequencies from the longest position in the pass."""
        rope = getattr(self.config, "rope_parameters", None) or {}
        if rope.get("rope_type") != "longrope":
            return float("inf")
        return float(rope["original_max_position_embeddings"])

    def use_stock_attention(self) -> None:
        self.config._attn_implementation = self._stock_attention

    def can_pack(self, longest: Sequence[int], more: int = 0) -> bool:
        """Whether packs give plain passes' results on such a sequence and `more` tokens."""
        if not self.packed or len(longest) + more > self._packable_length():
            return False
        if self._checked_length < len(longest):
            self._check([key % SHIFT_STRIDE for key in longest])
        return self.packed

    def run(
        self,
        work: Work,
        *,
        logits: ReadLogits | None = None,
        hidden: ReadHidden | None = None,
        layers: Sequence[int] = (),
        shifts: Tensor | None = None,
    ) -> None:
        """Call `logits(reads, values)`, or `hidden(layer, reads, values)`, for every read once.

        `shifts` is (numbers, layers, width): what to add to the tokens that carry each number.
        """
        for step in self.passes(work):
            self.forward(step, logits, hidden, layers, shifts)

    def passes(self, work: Work) -> Iterator[Pass]:
        packable = self.can_pack(max(work.sequences, key=len))
        return (passes.packed if packable else passes.plain)(work, self.pack_size)

    def shrink(self) -> None:
        """Halve the packs after running out of memory."""
        self.pack_size //= 2
        torch.cuda.empty_cache()
        log.warning("%s ran out of memory; trying packs of %d tokens", self.name, self.pack_size)
        if self.pack_size < _SMALLEST_PACK:
            raise InputError(
                f"{self.name} runs out of memory even on {_SMALLEST_PACK} tokens at a time: its "
                "weights fill the device. Use more memory or GPUs, or `dtype: bfloat16`."
            )

    def _check(self, tokens: list[int]) -> None:
        """Compare a branching pack with plain passes, and run plain from now on if they differ."""
        fork = len(tokens) - min(8, len(tokens) // 2)
        sequences = [tokens, tokens[:fork] + tokens[: fork - 1 : -1][: len(tokens) - fork]]
        work = Work.at_ends(sequences)

        def read(steps: Iterator[Pass]) -> Tensor:
            found: dict[int, Tensor] = {}
            for step in steps:
                self.forward(step, lambda r, v: found.update(zip(r.tolist(), v, strict=True)))
            return torch.stack([found[0], found[1]])

        expected = read(passes.plain(work, self.pack_size))
        if not expected.isfinite().all():
            raise InputError(f"{self.name} gives NaN or infinite logits. Check its weights.")
        if not self._checked_length and not self._quantised and kernels.use_onednn(self.model):
            self.kernel = "oneDNN"
            self._read_logits_in_float32()  # The output layer is a new module.
        try:
            # Two packs, so that carrying keys from one to the next is checked too.
            size = min(self.pack_size, len(tokens) // 2 + 1)
            difference = read(passes.packed(work, size)) - expected
            error = float(difference.abs().max())
            # In 16 bits, rounding alone throws a few logits ten times as far as the rest.
            misfit, share = (error, 1e-3) if self._exact else (difference.std(1).max(), 0.06)
            problem = None if misfit <= share * expected.std() else f"logits differ by {error:.2g}"
        except torch.OutOfMemoryError:
            raise
        except Exception as failure:  # An architecture can refuse a pack in any way.
            problem = first_line(failure)
        if problem:
            log.warning("%s cannot be packed (%s); running plain batches", self.name, problem)
            self.packed, self.kernel = False, "torch"
            kernels.use_stock(self.model)
            self._read_logits_in_float32()
        else:
            self.noise_floor = max(self.noise_floor, error)
            self._checked_length = len(tokens) + len(tokens) // 4

    @torch.inference_mode()
    def forward(
        self,
        step: Pass,
        logits: ReadLogits | None,
        hidden: ReadHidden | None = None,
        layers: Sequence[int] = (),
        shifts: Tensor | None = None,
    ) -> None:
        keys = torch.from_numpy(step.tokens).to(self.device)
        inputs = {"input_ids": keys % SHIFT_STRIDE, "use_cache": False}
        if step.positions is None:
            self.use_stock_attention()
            inputs["attention_mask"] = torch.ones_like(keys)
        else:
            self.config._attn_implementation = attention.IMPLEMENTATION
            inputs["position_ids"] = torch.from_numpy(step.positions).to(self.device)
        # One position at least, because kernels refuse an empty matrix.
        picked = (step.rows, step.columns) if len(step.reads) else ([0], [-1])

        def after(layer: int) -> Callable[..., None]:
            def hook(_module: nn.Module, _inputs: Any, output: Any) -> None:
                states = output[0] if isinstance(output, tuple) else output
                if hasattr(self.config, "altup_active_idx"):  # Gemma 3n has several streams.
                    states = states[self.config.altup_active_idx]
                if shifts is not None:
                    states[:, -keys.shape[1] :] += shifts[keys.cpu() // SHIFT_STRIDE, layer].to(
                        states
                    )
                if hidden and layer in layers:
                    hidden(layer, step.reads, states[step.rows, step.columns].float().cpu())
                    if not logits and layer == max(layers):
                        raise _NothingLeftToRead

            return hook

        with ExitStack() as hooks, suppress(_NothingLeftToRead):
            for layer in layers if shifts is None else range(len(self.layers)):
                hooks.enter_context(self.layers[layer].register_forward_hook(after(layer)))
            if not hidden and len(step.reads) < keys.numel():
                _only_at(picked, getattr(self.layers[-1], "mlp", None), hooks)
            # The model's own forward pass follows the head, so a final soft-cap still applies.
            head = self.core.get_output_embeddings()
            hooks.enter_context(head.register_forward_pre_hook(lambda _, x: (x[0][picked][None],)))
            values = self.model(**inputs).logits[0]
            if logits and len(step.reads):
                logits(step.reads, values.float())


def _only_at(picked: tuple[Any, Any], mlp: nn.Module | None, hooks: ExitStack) -> None:
    """Run the last layer's MLP at the positions that are read: nothing attends to its output."""
    if not isinstance(getattr(mlp, "down_proj", None), kernels.OneDnnLinear) or mlp is None:
        return
    whole: list[Tensor] = []

    def select(_: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor]:
        whole.append(torch.zeros_like(inputs[0]))
        return (inputs[0][picked][None],)

    def scatter(_module: nn.Module, _inputs: Any, output: Tensor) -> Tensor:
        whole[0][picked] = output[0]
        return whole[0]

    hooks.enter_context(mlp.register_forward_pre_hook(select))
    hooks.enter_context(mlp.register_forward_hook(scatter))
