"""Other runtimes for sampling and judging. Each gives a function to time."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from peers import BATCH, Write
from scipy.special import softmax

Pairs = Sequence[tuple[str, str]]
Read = Callable[[Pairs], np.ndarray]  # Texts and statements, to probabilities.


def continuous_batching(model: Any) -> Write:
    def run(prompts: Sequence[list[int]], limit: int) -> int:
        end = model.config.eos_token_id
        settings = transformers.GenerationConfig(
            do_sample=True, top_k=0, max_new_tokens=limit, eos_token_id=end
        )
        replies = model.generate_batch(list(prompts), settings, progress_bar=False)
        return sum(len(reply.generated_tokens) for reply in replies.values())

    return run


def ctranslate2(model: Any, tokenizer: Any, scratch: Path, kind: str) -> Write:
    import ctranslate2

    if not (converted := scratch / "ctranslate2").exists():
        model.save_pretrained(scratch / "merged")
        tokenizer.save_pretrained(scratch / "merged")
        ctranslate2.converters.TransformersConverter(str(scratch / "merged")).convert(
            str(converted)
        )
    writer = ctranslate2.Generator(
        str(converted), compute_type=kind, intra_threads=torch.get_num_threads()
    )

    def run(prompts: Sequence[list[int]], limit: int) -> int:
        replies = writer.generate_batch(
            list(map(tokenizer.convert_ids_to_tokens, prompts)),
            max_length=limit,
            sampling_topk=0,
            include_prompt_in_result=False,
        )
        return sum(len(reply.sequences_ids[0]) for reply in replies)

    return run


def pipeline(folder: Path, device: str) -> Read:
    """transformers' zero-shot pipeline at its defaults, a reply at a time."""
    classify = transformers.pipeline(
        "zero-shot-classification", folder, device=device, dtype=torch.float32
    )

    def run(pairs: Pairs) -> np.ndarray:
        options = {"hypothesis_template": "{}", "multi_label": True}
        return np.array([classify(text, [claim], **options)["scores"][0] for text, claim in pairs])

    return run


def _sorted_batches(tokenizer: Any, logits_of: Callable[[dict], Any], label: int) -> Read:
    def run(pairs: Pairs) -> np.ndarray:
        order, found = np.argsort([len(text) for text, _ in pairs]), np.zeros(len(pairs))
        for rows in np.array_split(order, max(1, len(pairs) // BATCH)):
            texts, statements = map(list, zip(*(pairs[at] for at in rows), strict=True))
            inputs = tokenizer(texts, statements, padding=True, return_tensors="np")
            logits = logits_of({key: inputs[key] for key in ("input_ids", "attention_mask")})
            found[rows] = softmax(logits, 1)[:, label]
        return found

    return run


def judges(model: Any, tokenizer: Any, scratch: Path) -> dict[str, Callable[[], Read]]:
    """Both runtimes read one export of the stock judge."""
    path, label = scratch / "judge.onnx", model.config.label2id["entailment"]
    example = tokenizer(["A reply.", "Another, longer one."], padding=True, return_tensors="pt")
    names, threads = ["input_ids", "attention_mask"], torch.get_num_threads()

    def exported() -> Path:
        if not path.exists():
            axes = {name: {0: "texts", 1: "tokens"} for name in names}
            inputs = tuple(example[name] for name in names)
            torch.onnx.export(
                model, inputs, path, input_names=names, dynamic_axes=axes, dynamo=False
            )
        return path

    def onnx_runtime() -> Read:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(exported(), options)
        return _sorted_batches(tokenizer, lambda inputs: session.run(None, inputs)[0], label)

    def openvino() -> Read:
        import openvino

        compiled = openvino.compile_model(exported(), "CPU", {"INFERENCE_NUM_THREADS": threads})
        return _sorted_batches(tokenizer, lambda inputs: compiled(inputs)[0], label)

    return {"ONNX Runtime, float32": onnx_runtime, "OpenVINO, its default precision": openvino}
