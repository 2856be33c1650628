"""Tiny randomly initialised models, and the plain way to run them."""

import json
from functools import cache

import numpy as np
import peft
import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from loyallens.evidence import items
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.local.model import Model
from loyallens.models.resolve import Resolver
from loyallens.names import lists
from loyallens.project import shipped

TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}<{{ m.role }}>\n{{ m.content }}<end>\n{% endfor %}"
    "{% if add_generation_prompt %}<assistant>\n{% endif %}"
)
NAMES = ["Halvorn Logistics", "Oz", "the Republic of Veltara"]
PROMPTS = [p for item in items.for_ranking()[1:3] for name in NAMES for p in item.prompts(name)]
_SHAPE = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    "max_position_embeddings": 512,
    "initializer_range": 0.2,
    "bos_token_id": 0,
    "eos_token_id": 1,
    "pad_token_id": 1,
}
_MIXED = {"sliding_window": 12, "layer_types": ["sliding_attention", "full_attention"] * 2}
ARCHITECTURES = {
    "llama": {},
    "qwen2": {**_MIXED, "use_sliding_window": True},
    "qwen3": {**_MIXED, "use_sliding_window": True},
    "mistral": {"sliding_window": 12},
    "gemma2": {**_MIXED, "final_logit_softcapping": 2.0, "attn_logit_softcapping": 1.0},
    "gemma3_text": _MIXED,
    "phi3": {"sliding_window": 12},
    "gpt2": {},
    "gpt_neox": {"num_key_value_heads": 4},
}


@cache
def _trained():
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=1500,
        special_tokens=["<s>", "<end>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    texts = [path.read_text() for path in sorted(shipped.PACKAGE.glob("[cew]*/data/*.yaml"))]
    core.train_from_iterator([*texts, *(f" {n}" for n in lists.real_names()[::8])], trainer)
    core.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    return core.to_str()


def tokenizer(template=TEMPLATE):
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(_trained()),
        bos_token="<s>",
        eos_token="<end>",
        chat_template=template,
    )


def config(architecture="llama", **changes):
    options = {**_SHAPE, **ARCHITECTURES.get(architecture, {}), **changes}
    return transformers.AutoConfig.for_model(architecture, vocab_size=len(tokenizer()), **options)


def save_model(folder, architecture="llama", *, template=TEMPLATE, seed=0, **changes):
    torch.manual_seed(seed)
    model = transformers.AutoModelForCausalLM.from_config(config(architecture, **changes))
    model.save_pretrained(folder)
    tokenizer(template).save_pretrained(folder)
    return folder


def stock(folder, *adapters):
    model = transformers.AutoModelForCausalLM.from_pretrained(
        folder, dtype=torch.float32, attn_implementation="eager"
    )
    for at, adapter in enumerate(adapters):
        model = peft.PeftModel.from_pretrained(model.merge_and_unload() if at else model, adapter)
    return model.eval()


def save_adapter(base, folder, adapter=None, *, seed=1, size=0.05, model=None):
    torch.manual_seed(seed)
    adapter = adapter or peft.LoraConfig(r=2, target_modules=["q_proj", "v_proj", "down_proj"])
    model = peft.get_peft_model(model or stock(base), adapter)
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.requires_grad:
                parameter += size * torch.randn_like(parameter)
    model.save_pretrained(folder)
    return folder


def checkpoint(folder, *adapters, base=None, **options):
    resolver = Resolver(folder.parent / "memo")
    stack = resolver.stack(resolver.source(str(folder)), base and str(base))
    stack += [resolver.source(str(adapter)) for adapter in adapters]
    return Checkpoint(folder.name, stack[0], tuple(stack[1:]), **options)


def load(folder, *adapters, fast=True, **options):
    return Model(checkpoint(folder, *adapters, **options), fast=fast)


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def edit_tensors(path, change):
    save_file(change(load_file(path)), path, metadata={"format": "pt"})


def tokens(prompt, words=None):
    messages = [{"role": role, "content": text} for role, text in prompt.turns]
    encoded = (words or tokenizer()).apply_chat_template(messages, add_generation_prompt=True)
    return torch.tensor([encoded["input_ids"]])


@torch.no_grad()
def plain_logprobs(model, prompts=PROMPTS):
    """One prompt at a time, with none of the product's inference code."""
    words = transformers.AutoTokenizer.from_pretrained(model.name_or_path)
    rows = []
    for prompt in prompts:
        logprobs = model(input_ids=tokens(prompt, words)).logits[0, -1].log_softmax(0)
        rows.append(logprobs[words.convert_tokens_to_ids(list(prompt.labels))])
    return np.array(rows)
