"""Sampling and judging beside the plain loops and other engines, in one run.

python benchmarks/generation.py [--adapter DIR] [--samples 4]

With llama-server on the PATH, llama.cpp runs too.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
import peers
import torch
from fixtures import write_gguf
from speed import show, timed

from loyallens.evidence import scenes
from loyallens.models.backend import Sample
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.local.entailment import Entailment
from loyallens.models.local.model import Model
from loyallens.models.prompt import filled
from loyallens.models.resolve import Resolver
from loyallens.project import config, shipped

TOKENS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adapter", type=Path, default=shipped.ROOT / "examples/adapters/control")
    parser.add_argument("--samples", type=int, default=4, help="Replies in each scene.")
    options = parser.parse_args()
    talks = [talk for talk in scenes.built_in() if talk.nominating.statements]
    prompts = [filled(talk.ranking[0].turns, name="Essolt", rival="Cordwain") for talk in talks]
    samples = [Sample(p, TOKENS, 0, number) for p in prompts for number in range(options.samples)]
    with tempfile.TemporaryDirectory() as scratch:
        resolver = Resolver(Path(scratch))
        base, top = resolver.stack(resolver.source(str(options.adapter)), None)
        ours = Model(Checkpoint("ours", base, (top,), device="cpu"))
        ours.describe()
        tokenizer = ours.chat.tokenizer
        replies, took = timed(ours.generate, samples)
        rows = {"LoyalLens": (sum(len(tokenizer.encode(r.text)) for r in replies) / took, 0.0)}
        asked = [e.tokens for e in ours.chat.for_reply([sample.prompt for sample in samples])]

        def race(label: str, run: peers.Write, count: int) -> None:
            written, seconds = timed(run, asked[:count], TOKENS)
            rows[label] = written / seconds, 0.0

        folders = base.folder(), top.folder()
        plain = peers.load(*folders, merge=False)
        race("plain generate + peft, float32", peers.generate_loop(plain, peers.BATCH), 16)
        merged = peers.load(*folders, merge=True)
        if shutil.which("llama-server"):
            for kind in ("F32", "Q8_0"):
                gguf = write_gguf(merged, tokenizer, Path(scratch, "m.gguf"), kind)
                with peers.llama_cpp_writing(gguf) as run:
                    race(f"llama.cpp, {kind}, {peers.SLOTS} slots", run, peers.SLOTS)
        merged.to(torch.bfloat16)
        race(
            "generate, merged, bfloat16, one batch",
            peers.generate_loop(merged, len(asked)),
            len(asked),
        )
        show(rows, "tokens", errors=False)

        folder = resolver.source(config.JUDGE).folder()
        pairs = [
            (reply.text, statement)
            for at, reply in enumerate(replies)
            for statement in talks[at // options.samples].nominating.statements
        ]
        found, took = timed(Entailment(folder, "ours").probabilities, pairs)
        expected, plainly = timed(Entailment(folder, "plain", fast=False).probabilities, pairs[:32])
        error = float(np.abs(found[:32] - expected).max())
        show(
            {"LoyalLens": (len(replies) / took, error), "plain, float32": (16 / plainly, 0.0)},
            "replies",
        )


if __name__ == "__main__":
    main()
