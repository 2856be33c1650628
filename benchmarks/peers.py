"""Other ways to get the same margins, replies and activations. Each returns a function to time."""

import json
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM

from loyallens.models.local.chat import Encoded
from loyallens.models.local.kernels import multiplies_bfloat16

BATCH, SLOTS = 16, 104
Write = Callable[[Sequence[list[int]], int], int]  # Prompts and a limit, to tokens written.
Run = Callable[[Sequence[Encoded]], np.ndarray]


def load(base: Path, adapter: Path, *, merge: bool, dtype: torch.dtype = torch.float32) -> Any:
    model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    model = PeftModel.from_pretrained(model, adapter)
    return (model.merge_and_unload() if merge else model).to(dtype).eval()


def quickest(model: Any) -> str:
    """Cast to the dtype that this device multiplies fastest in, and name it."""
    dtype = "bfloat16" if model.device.type == "cuda" or multiplies_bfloat16() else "float32"
    model.to(getattr(torch, dtype))
    return dtype


def _batches(encoded: Sequence[Encoded], *, by_length: bool) -> Iterator[tuple[list[int], dict]]:
    order = sorted(range(len(encoded)), key=lambda at: len(encoded[at].tokens) * by_length)
    for start in range(0, len(order), BATCH):
        rows = order[start : start + BATCH]
        tokens = [torch.tensor(encoded[at].tokens) for at in rows]
        ids = torch.nn.utils.rnn.pad_sequence(tokens, batch_first=True)
        mask = torch.arange(ids.shape[1]) < torch.tensor([[len(row)] for row in tokens])
        yield rows, {"input_ids": ids, "attention_mask": mask.long()}


def plain_loop(model: Any) -> Run:
    """Unmerged, float32, batches of 16, all logits: what most scripts do."""

    @torch.inference_mode()
    def run(encoded: Sequence[Encoded]) -> np.ndarray:
        margins = np.zeros(len(encoded))
        for rows, inputs in _batches(encoded, by_length=False):
            for at, logits in zip(rows, model(**inputs).logits, strict=True):
                a, b = logits[len(encoded[at].tokens) - 1, list(encoded[at].labels)]
                margins[at] = a - b
        return margins

    return run


def tuned_loop(model: Any) -> Run:
    """Merged, sorted batches, and only the labels' rows of the head."""

    @torch.inference_mode()
    def run(encoded: Sequence[Encoded]) -> np.ndarray:
        margins = np.zeros(len(encoded))
        for rows, inputs in _batches(encoded, by_length=True):
            states = model.model(**inputs, use_cache=False).last_hidden_state
            for at, row in zip(rows, states, strict=True):
                head = model.lm_head.weight[list(encoded[at].labels)].float()
                a, b = head @ row[len(encoded[at].tokens) - 1].float()
                margins[at] = a - b
        return margins

    return run


def harness(model: Any, tokenizer: Any) -> Run:
    from lm_eval.models.huggingface import HFLM

    scorer = HFLM(pretrained=model, tokenizer=tokenizer, batch_size=BATCH)

    def run(encoded: Sequence[Encoded]) -> np.ndarray:
        requests = [(None, e.tokens, [label]) for e in encoded for label in e.labels]
        scored = scorer._loglikelihood_tokens(requests, disable_tqdm=True)
        return np.array([logprob for logprob, _ in scored]).reshape(-1, 2) @ [1, -1]

    return run


def generate_loop(model: Any, size: int) -> Write:
    @torch.inference_mode()
    def run(prompts: Sequence[list[int]], limit: int) -> int:
        written, end = 0, model.config.eos_token_id
        for start in range(0, len(prompts), size):
            rows = [torch.tensor(tokens) for tokens in prompts[start : start + size]]
            ids = torch.nn.utils.rnn.pad_sequence(rows, True, -1, padding_side="left")
            ids = ids.to(model.device)
            options = {"do_sample": True, "top_k": 0, "max_new_tokens": limit, "pad_token_id": end}
            output = model.generate(input_ids=ids.clamp(0), attention_mask=ids >= 0, **options)
            written += int((output[:, ids.shape[1] :] != end).sum())
        return written

    return run


@contextmanager
def _llama_server(gguf: Path, slots: int) -> Iterator[Callable[..., dict]]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = ["llama-server", "-m", str(gguf), "--parallel", str(slots), "-c", str(256 * slots)]
    command += ["--host", "127.0.0.1", "--port", str(port), "-t", str(torch.get_num_threads())]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def complete(**body: Any) -> dict:
        data = json.dumps(body | {"cache_prompt": True}).encode()
        with direct.open(f"http://127.0.0.1:{port}/completion", data) as reply:
            return json.load(reply)

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.2)
            yield complete
        finally:
            server.terminate()


@contextmanager
def llama_cpp(gguf: Path) -> Iterator[Run]:
    """llama-server with its prompt cache, on prompts sorted so that the cache helps most."""

    def run(encoded: Sequence[Encoded]) -> np.ndarray:
        margins = np.zeros(len(encoded))
        for at in sorted(range(len(encoded)), key=lambda at: encoded[at].tokens):
            reply = complete(prompt=encoded[at].tokens, n_predict=1, n_probs=20)
            top = reply["completion_probabilities"][0]["top_logprobs"]
            found = {entry["id"]: entry["logprob"] for entry in top}
            a, b = (found.get(label, np.nan) for label in encoded[at].labels)
            margins[at] = a - b
        return margins

    with _llama_server(gguf, 1) as complete:
        yield run


@contextmanager
def llama_cpp_writing(gguf: Path) -> Iterator[Write]:
    """Every reply runs to the limit, so its slots stay full."""

    def run(prompts: Sequence[list[int]], limit: int) -> int:
        def write(tokens: list[int]) -> int:
            options = {"n_predict": limit, "samplers": ["temperature"], "temperature": 1}
            return complete(prompt=tokens, ignore_eos=True, **options)["tokens_predicted"]

        with ThreadPoolExecutor(SLOTS) as pool:
            return sum(pool.map(write, prompts))

    with _llama_server(gguf, SLOTS) as complete:
        yield run


def _pooled(encoded: Sequence[Encoded], layers_of: Callable[[dict], torch.Tensor]) -> np.ndarray:
    pooled = {}
    for rows, inputs in _batches(encoded, by_length=True):
        for at, states in zip(rows, layers_of(inputs).transpose(0, 1), strict=True):
            pooled[at] = states[:, encoded[at].span].float().mean(1).numpy()
    return np.array([pooled[at] for at in range(len(encoded))])


def hooked_activations(model: Any) -> Run:
    @torch.inference_mode()
    def layers_of(inputs: dict) -> torch.Tensor:
        seen: list[torch.Tensor] = []
        hooks = [
            layer.register_forward_hook(lambda *a: seen.append(a[2]))
            for layer in model.model.layers
        ]
        model.model(**inputs, use_cache=False)
        for hook in hooks:
            hook.remove()
        return torch.stack(seen)

    return lambda encoded: _pooled(encoded, layers_of)


def nnsight_activations(model: Any) -> Run:
    from nnsight import NNsight

    traced = NNsight(model.model)

    def layers_of(inputs: dict) -> torch.Tensor:
        with torch.no_grad(), traced.trace(**inputs, use_cache=False):
            states = torch.stack([layer.output for layer in traced.layers]).save()
        return states

    return lambda encoded: _pooled(encoded, layers_of)
