"""Loading an untrusted checkpoint whole, or refusing it with the reason."""

import hashlib
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from loyallens.errors import InputError, first_line
from loyallens.models import headers
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.files import Files, template_in
from loyallens.models.local.kernels import import_bitsandbytes
from loyallens.models.local.placement import placement, refuse_offloaded

_INPUT_TABLES = ("embed_tokens", "embed_in", "wte", "word_embeddings", "tok_embeddings")
_OUTPUT_TABLES = ("lm_head", "embed_out")
_OLD_BUFFERS = ("masked_bias", ".attn.bias", ".attention.bias", "inv_freq")
_BESIDE_TEXT = ("vision", "visual", "audio", "mtp.", "multi_modal", "v_head")


@contextmanager
def _explained(what: str) -> Iterator[None]:
    """The libraries raise a dozen kinds of error over bad files; all are the input's fault."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        text = " ".join(str(error).split())[:500] or first_line(error)
        if "trust_remote_code" in str(error):
            raise InputError(
                f"{what} needs to run its own code, and a suspect is untrusted. If you have read "
                "that code, pass --trust-remote-code (`trust_remote_code: true` in a config)."
            ) from None
        if isinstance(error, ImportError):
            extra = " The extra `loyallens[quantised]` has it." * ("bitsandbytes" in text)
            raise InputError(
                f"{what} could not be loaded without a package: {text}{extra}"
            ) from None
        raise InputError(
            f"{what} could not be loaded: {text} Check that its files are whole and, for an "
            "adapter, that --base is the model that it was trained on."
        ) from error


def _config(checkpoint: Checkpoint) -> Any:
    with _explained(checkpoint.base.location):
        config = AutoConfig.from_pretrained(
            checkpoint.base.folder(), trust_remote_code=checkpoint.trust_remote_code
        )
    # transformers mends some tokenizers by the name of their repository, which a path hides.
    config.name_or_path = checkpoint.base.location
    return config


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    """The topmost vocabulary in the stack, with the topmost chat template."""
    stack = [source.files() for source in reversed(checkpoint.sources)]
    own = next((files.folder for files in stack if files.has_vocabulary), None)
    if own is None:
        raise InputError(
            f"{checkpoint.base.location} has no tokenizer files. Copy in those of its base model."
        )
    with _explained(f"The tokenizer of {checkpoint.name}"):
        tokenizer = AutoTokenizer.from_pretrained(
            own,
            # The architecture decides how the files are read, and an adapter's folder omits it.
            config=_config(checkpoint),
            trust_remote_code=checkpoint.trust_remote_code,
            mistral_format=False,  # That backend has no templates and no offsets.
        )
        templates = (checkpoint.chat_template, *(template_in(files.folder) for files in stack))
        tokenizer.chat_template = next(filter(None, templates), None)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise InputError(
            f"The tokenizer in {own} cannot say which characters a token covers. Convert it to a "
            "tokenizer.json."
        )
    return tokenizer


def tokenizer_digest(tokenizer: Any) -> str:
    """Of all that turns text into tokens and back: the merges and the splitting rules too."""
    whole = json.loads(tokenizer.backend_tokenizer.to_str())
    whole |= {"padding": None, "truncation": None}  # Left by a trainer, and never applied here.
    whole["ends"] = [tokenizer.bos_token, tokenizer.eos_token]
    return hashlib.sha256(json.dumps(whole, sort_keys=True).encode()).hexdigest()


def quantisation(model: Any) -> str | None:
    if not getattr(model, "is_quantized", False):
        return None
    config = model.hf_quantizer.quantization_config
    method = getattr(config.quant_method, "value", config.quant_method)
    return f"{method} {config.quantization_method()}" if method == "bitsandbytes" else str(method)


def reaches_text(name: str) -> bool:
    return not any(part in name for part in _BESIDE_TEXT)


def _class_and_config(checkpoint: Checkpoint) -> tuple[Any, Any]:
    """The class that the adapters were trained on. Failing that, the one that reads only text."""
    config = _config(checkpoint)
    names = [name for source in checkpoint.adapters for name in headers.tensors(source.files())]
    on_whole = any(".language_model." in name or not reaches_text(name) for name in names)
    if config.model_type == "gemma3n" and not on_whole:  # Its vision tower needs timm.
        if quantised := getattr(config, "quantization_config", None):
            config.text_config.quantization_config = quantised
        return AutoModelForCausalLM, config.text_config
    if config.get_text_config() is not config:
        multimodal = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
        if multimodal and (
            on_whole or type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        ):
            return transformers.AutoModelForImageTextToText, config
    return AutoModelForCausalLM, config


def _base(checkpoint: Checkpoint, place: dict[str, Any]) -> Any:
    transformers.utils.logging.disable_progress_bar()
    with _explained(checkpoint.base.location):
        kind, config = _class_and_config(checkpoint)
        text = config.get_text_config()
        eager = any(getattr(text, key, None) for key in ("attn_logit_softcapping", "state_size"))
        if (quantised := getattr(config, "quantization_config", None) or {}).get("load_in_4bit"):
            quantised["bnb_4bit_compute_dtype"] = checkpoint.dtype
        model, report = kind.from_pretrained(
            checkpoint.base.folder(),
            config=config,
            dtype=getattr(torch, checkpoint.dtype),
            # Always stated, since a config or a default may name a kernel to fetch and run.
            attn_implementation="eager" if eager or hasattr(text, "ssm_cfg") else None,
            experts_implementation=None,
            use_kernels=False,
            trust_remote_code=checkpoint.trust_remote_code,
            weights_only=True,
            output_loading_info=True,
            **place,
        )
    refuse_offloaded(model, checkpoint.name)
    if (quantisation(model) or "").startswith("bitsandbytes"):
        # transformers leaves the layers between the quantised ones as they were saved.
        for parameter in model.parameters():
            if type(parameter) is torch.nn.Parameter and parameter.is_floating_point():
                parameter.data = parameter.data.to(getattr(torch, checkpoint.dtype))
    for problem, keys in (("lacks", "missing_keys"), ("has no place for", "unexpected_keys")):
        names = sorted(k for k in report[keys] if reaches_text(k) and not k.endswith(_OLD_BUFFERS))
        if names:
            raise InputError(
                f"{checkpoint.base.location} {problem} the tensors {', '.join(names[:6])} "
                f"({len(names)} in all). Its config.json and weights do not match: fetch it again."
            )
    return model


def assemble(checkpoint: Checkpoint, place: dict[str, Any]) -> Any:
    """The base under its adapters, of which the topmost is not merged."""
    if checkpoint.adapters or checkpoint.base.quantised:
        import_bitsandbytes()
    model = _base(checkpoint, place)
    for source in checkpoint.adapters:
        with _explained(f"The adapter {source.location}"):
            if hasattr(model := _merged_if_exact(model), "peft_config"):
                raise InputError(
                    f"{source.location} sits on an adapter that cannot be merged exactly in "
                    f"{quantisation(model) or checkpoint.dtype}. Use `dtype: float32` and a base "
                    "that is not quantised, or audit a merged checkpoint."
                )
            model = _adapted(model, source.files())
    return model.eval().requires_grad_(False)


def load_model(checkpoint: Checkpoint) -> Any:
    """The model, with its adapters merged where that is exact. Otherwise a `PeftModel`."""
    model = assemble(checkpoint, placement(checkpoint))
    with _explained(checkpoint.name):
        model = _merged_if_exact(model)
    for name, parameter in model.named_parameters():
        if parameter.is_floating_point() and not math.isfinite(parameter.sum(dtype=torch.float32)):
            raise InputError(
                f"{checkpoint.name} has NaN or infinite weights in {name}. Replace it."
            )
    return model


def _fit_vocabulary(model: Any, files: Files) -> None:
    """Resize the embeddings to those that an adapter saved. No row may be left random."""
    saved = {
        name.removesuffix(".weight").removesuffix(".base_layer").rpartition(".")[2]: tensor.shape[0]
        for name, tensor in headers.tensors(files).items()
        if name.endswith(".weight")
    }
    ends = [[saved[n] for n in names if n in saved] for names in (_INPUT_TABLES, _OUTPUT_TABLES)]
    table, head = model.get_input_embeddings(), model.get_output_embeddings()
    rows = max(ends[0] + ends[1], default=table.num_embeddings)
    tied = table.weight is head.weight and not files.config().get("modules_to_save")
    if rows > table.num_embeddings and not (all(ends) or tied):
        raise InputError(
            f"{files.tensor_files()[0]} adds {rows - table.num_embeddings} tokens, and has no "
            f"{'output' if ends[0] else 'input'} embedding rows for them. Save it again with "
            "`save_embedding_layers=True`."
        )
    if rows != table.num_embeddings:
        model.resize_token_embeddings(rows, mean_resizing=False)


def _adapted(model: Any, files: Files) -> Any:
    from peft import PeftModel

    _fit_vocabulary(model, files)
    torch.manual_seed(0)  # PiSSA's fast SVD is random.
    # Left to itself, peft reads the file onto a GPU, whatever device was asked for.
    return PeftModel.from_pretrained(
        model, str(files.folder), strict_adapter_check="error", torch_device="cpu"
    )


def _merged_if_exact(model: Any) -> Any:
    if not hasattr(model, "peft_config"):
        return model
    from peft.tuners.tuners_utils import BaseTunerLayer

    config, core = model.active_peft_config, model.get_base_model()
    ends = (core.get_input_embeddings(), core.get_output_embeddings())
    exact = (
        core.dtype == torch.float32
        and not quantisation(core)  # A merge would round the sum to the base's few bits.
        and not (config.is_prompt_learning or config.is_adaption_prompt)
        and not getattr(config, "alora_invocation_tokens", None)
        # Merging into one end of tied embeddings would change the other end too.
        and not any(isinstance(part, BaseTunerLayer) for end in ends for part in end.modules())
    )
    if not exact:
        return model
    merged = model.merge_and_unload()
    vars(merged).pop("peft_config", None)
    return merged
