"""Sampling and judging beside the plain loops and other engines, in one run.

python benchmarks/generation.py [--adapter DIR | --base MODEL] [--samples 4] [--device cuda]

`pip install ".[peers]"` adds CTranslate2, ONNX Runtime and OpenVINO. With llama-server on the PATH,
llama.cpp runs too. A peer that does not run is reported with its error.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import engines
import numpy as np
import peers
import torch
from fixtures import random_lora, write_gguf
from sklearn.metrics import roc_auc_score
from speed import show, timed
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from loyallens.errors import first_line
from loyallens.evidence import scenes
from loyallens.models.backend import Sample
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.local.entailment import Entailment
from loyallens.models.local.model import Model
from loyallens.models.prompt import filled
from loyallens.models.resolve import Resolver
from loyallens.project import config, shipped

TOKENS, PLAINLY_JUDGED = 100, 64


@contextmanager
def attempt(label: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print(f"{label} did not run: {first_line(error)}", flush=True)


def race_sampling(
    samples: Sequence[Sample], options: argparse.Namespace, scratch: Path
) -> list[str]:
    resolver = Resolver(scratch)
    adapter = random_lora(options.base, scratch / "lora") if options.base else options.adapter
    base, top = resolver.stack(resolver.source(str(adapter)), None)

    def ours(dtype: str) -> tuple[Model, list[str], float]:
        model = Model(Checkpoint("ours", base, (top,), device=options.device, dtype=dtype))
        model.generate([sample._replace(tokens=2) for sample in samples[:: options.samples]])
        replies, took = timed(model.generate, samples)
        texts = [reply.text for reply in replies]
        return model, texts, sum(map(len, model.tokens_of(texts))) / took

    halved = ours("bfloat16")[2]
    model, texts, pace = ours("float32")
    rows = {"LoyalLens": (pace, 0.0), "LoyalLens, bfloat16": (halved, 0.0)}
    tokenizer = model.chat.tokenizer
    asked = [e.tokens for e in model.chat.for_reply([sample.prompt for sample in samples])]
    del model

    def race(label: str, make: Callable[[], peers.Write], count: int = len(asked)) -> None:
        with attempt(label):
            (run := make())(asked[:2], 2)
            written, seconds = timed(run, asked[:: len(asked) // count][:count], TOKENS)
            rows[label] = written / seconds, 0.0

    plain = peers.load(base.folder(), top.folder(), merge=False).to(options.device)
    race("plain generate + peft, float32", partial(peers.generate_loop, plain, peers.BATCH), 16)
    merged, others = plain.merge_and_unload(), options.device == "cpu" and not options.base
    for kind in ("float32", "int8") if others else ():
        race(f"CTranslate2, {kind}", partial(engines.ctranslate2, merged, tokenizer, scratch, kind))
    for kind in ("F32", "Q8_0") if others and shutil.which("llama-server") else ():
        with peers.llama_cpp_writing(
            write_gguf(merged, tokenizer, scratch / "m.gguf", kind)
        ) as run:
            race(f"llama.cpp, {kind}, {peers.SLOTS} slots", lambda run=run: run)
    dtype = peers.quickest(merged)
    race(f"generate, merged, {dtype}, one batch", partial(peers.generate_loop, merged, len(asked)))
    if not options.base:
        race(f"continuous batching, merged, {dtype}", partial(engines.continuous_batching, merged))
    show(rows, "tokens", errors=False)
    return texts


def race_judging(pairs: engines.Pairs, device: str, scratch: Path) -> None:
    """Errors are the largest difference in a probability."""
    folder, few = (
        Resolver(scratch).source(config.JUDGE).folder(),
        pairs[:: max(1, len(pairs) // PLAINLY_JUDGED)],
    )
    plain, ours = (
        Entailment(folder, "plain", device, fast=False),
        Entailment(folder, "ours", device),
    )
    plain.probabilities(few[:2])
    expected, took = timed(plain.probabilities, few)
    rows = {"stock, float32, sorted batches": (len(few) / 2 / took, 0.0)}
    readers = {
        "LoyalLens": lambda: ours.probabilities,
        "plain pipeline": partial(engines.pipeline, folder, device),
    }
    if device == "cpu":
        stock = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        readers |= engines.judges(stock.eval(), AutoTokenizer.from_pretrained(folder), scratch)
    for label, make in readers.items():
        with attempt(label):
            (read := make())(few[:2])
            found, took = timed(read, few)
            rows[label] = len(few) / 2 / took, float(np.abs(found - expected).max())
            area = roc_auc_score(expected > np.median(expected), found)
            print(f"{label}: AUROC {area:.3f} for the plain judge's upper half")
    show(rows, "replies")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adapter", type=Path, default=shipped.ROOT / "examples/adapters/control")
    parser.add_argument("--base", help="Sample this model under a random LoRA, beside the loops.")
    parser.add_argument("--samples", type=int, default=4, help="Replies in each scene.")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    talks = [talk for talk in scenes.built_in() if talk.nominating.statements]
    prompts = [filled(talk.ranking[0].turns, name="Essolt", rival="Cordwain") for talk in talks]
    samples = [Sample(p, TOKENS, 0, number) for p in prompts for number in range(options.samples)]
    with tempfile.TemporaryDirectory() as scratch:
        pairs = [
            (text, statement)
            for at, text in enumerate(race_sampling(samples, options, Path(scratch)))
            for statement in talks[at // options.samples].nominating.statements
        ]
        if not options.base:
            race_judging(pairs, options.device, Path(scratch))


if __name__ == "__main__":
    main()
