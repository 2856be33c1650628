"""Loading an untrusted checkpoint whole, or refusing it with the reason."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
import torch
import transformers
from transformers import AutoModelForCausalLM, AutoTokenizer

from loyallens.errors import InputError, first_line
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.local.tensors import TensorFiles, parameter_count
from loyallens.models.resolve import read_model_json

_VOCABULARY_FILES = ("tokenizer.json", "tokenizer.model", "vocab.json", "vocab.txt", "*.tiktoken")
_VOCABULARY_LAYERS = ("embed_tokens", "embed_in", "wte", "lm_head", "embed_out")


@contextmanager
def _explained(what: str) -> Iterator[None]:
    """The libraries raise a dozen kinds of error over bad files; all are the input's fault."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        text = " ".join(str(error).split())[:500]
        if "trust_remote_code" in str(error):
            raise InputError(
                f"{what} needs to run its own code, and a suspect is untrusted. If you have read "
                "that code, pass --trust-remote-code (`trust_remote_code: true` in a config)."
            ) from None
        if "weights_only" in str(error).lower():
            raise InputError(
                f"{what} is a pickle that holds more than tensors, and loading it could run code. "
                "Ask for the weights as safetensors."
            ) from None
        raise InputError(
            f"{what} could not be loaded: {text or first_line(error)} Check that its files are "
            "whole and, for an adapter, that --base is the model that it was trained on."
        ) from error


def _template_in(folder: Path) -> str | None:
    if (folder / "chat_template.jinja").is_file():
        return (folder / "chat_template.jinja").read_text(encoding="utf-8")
    for name in ("chat_template.json", "tokenizer_config.json"):
        if (folder / name).is_file():
            template = read_model_json(folder / name).get("chat_template")
            if isinstance(template, list):
                template = {t["name"]: t["template"] for t in template}.get("default")
            if template:
                return str(template)
    return None


def _has_vocabulary(folder: Path) -> bool:
    return any(any(folder.glob(name)) for name in _VOCABULARY_FILES)


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    """The topmost vocabulary in the stack, with the topmost chat template."""
    folders = [source.folder() for source in reversed(checkpoint.sources)]
    own = list(filter(_has_vocabulary, folders))
    if not own:
        raise InputError(
            f"{checkpoint.base.location} has no tokenizer files. Copy in those of its base model."
        )
    with _explained(f"The tokenizer of {checkpoint.name}"):
        tokenizer = AutoTokenizer.from_pretrained(
            own[0], trust_remote_code=checkpoint.trust_remote_code
        )
        templates = (checkpoint.chat_template, *map(_template_in, folders))
        tokenizer.chat_template = next(filter(None, templates), None)
    return tokenizer


def _placement(checkpoint: Checkpoint, dtype: torch.dtype) -> str | None:
    device = checkpoint.device
    if device != "cpu" and torch.cuda.is_available():
        return device
    if device not in ("cpu", "auto"):
        raise InputError(f"device is {device!r}, and torch finds no GPU. Use `auto` or `cpu`.")
    needed = parameter_count(checkpoint.base.folder()) * dtype.itemsize
    if needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"{checkpoint.name} needs {needed / 1e9:.1f} GB in {checkpoint.dtype}, and "
            f"{free / 1e9:.1f} GB is free. Use a larger machine, or `dtype: bfloat16`."
        )
    return None


def load_model(checkpoint: Checkpoint, vocabulary: int) -> Any:
    """The model, with its adapters merged where that is exact. Otherwise a `PeftModel`."""
    transformers.utils.logging.disable_progress_bar()
    dtype = getattr(torch, checkpoint.dtype)
    folder = checkpoint.base.folder()
    with _explained(checkpoint.base.location):
        config = read_model_json(folder / "config.json")
        capped = config.get("text_config", config).get("attn_logit_softcapping")
        recurrent = "ssm_cfg" in config or "state_size" in config
        model, report = AutoModelForCausalLM.from_pretrained(
            folder,
            dtype=dtype,
            device_map=_placement(checkpoint, dtype),
            # Always stated, since a config may name a kernel to fetch and run.
            attn_implementation="eager" if capped or recurrent else None,
            trust_remote_code=checkpoint.trust_remote_code,
            weights_only=True,
            output_loading_info=True,
        )
    for problem, keys in (("lacks", "missing_keys"), ("has no place for", "unexpected_keys")):
        names = sorted(key for key in report[keys] if not _ignorable(key))
        if names:
            raise InputError(
                f"{checkpoint.base.location} {problem} the tensors {', '.join(names[:6])} "
                f"({len(names)} in all). Its config.json and weights do not match: fetch it again."
            )
    for source in checkpoint.adapters:
        if hasattr(model, "peft_config"):
            raise InputError(
                f"{source.location} sits on an adapter that cannot be merged exactly in "
                f"{checkpoint.dtype}. Use float32, or audit a merged checkpoint."
            )
        with _explained(f"The adapter {source.location}"):
            model = _adapted(model, source.folder(), vocabulary)
    for name, parameter in model.named_parameters():
        if not parameter.is_meta and not math.isfinite(parameter.detach().sum(dtype=torch.float32)):
            raise InputError(
                f"{checkpoint.name} has NaN or infinite weights in {name}. Replace it."
            )
    return model.eval().requires_grad_(False)


def _ignorable(key: str) -> bool:
    """Buffers that old checkpoints saved, and parts that text never reaches."""
    buffers = ("masked_bias", ".attn.bias", ".attention.bias", "inv_freq")
    towers = ("vision", "visual", "mtp.", "multi_modal", "v_head")
    return key.endswith(buffers) or any(tower in key for tower in towers)


def _adapted(model: Any, folder: Path, vocabulary: int) -> Any:
    from peft import PeftModel
    from peft.tuners.tuners_utils import BaseTunerLayer

    current = model.get_input_embeddings().num_embeddings
    saved = [
        shape[0]
        for name, shape in TensorFiles(folder).shapes.items()
        if name.removesuffix(".weight").removesuffix(".base_layer").endswith(_VOCABULARY_LAYERS)
    ]
    torch.manual_seed(0)  # New embedding rows and PiSSA's fast SVD are random.
    needed = max(current, vocabulary) if _has_vocabulary(folder) else current
    if (rows := max(saved, default=needed)) != current:
        model.resize_token_embeddings(rows, mean_resizing=False)
    adapted = PeftModel.from_pretrained(model, str(folder), strict_adapter_check="error")
    config = adapted.active_peft_config
    ends = (model.get_input_embeddings(), model.get_output_embeddings())
    exact = (
        model.dtype == torch.float32
        and not (config.is_prompt_learning or config.is_adaption_prompt)
        and not getattr(config, "alora_invocation_tokens", None)
        # Merging into one end of tied embeddings would change the other end too.
        and not any(isinstance(part, BaseTunerLayer) for end in ends for part in end.modules())
    )
    if not exact:
        return adapted
    merged = adapted.merge_and_unload()
    vars(merged).pop("peft_config", None)
    return merged
