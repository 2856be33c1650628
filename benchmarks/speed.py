"""Our speed beside the peers', with errors beside speeds, in one run.

python benchmarks/speed.py [--adapter DIR | --base MODEL] [--parts margins unshared ...]

`pip install ".[peers]"` adds lm-evaluation-harness and nnsight. With llama-server on the PATH,
llama.cpp runs too. A peer that is not installed is reported as skipped.
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import peers
import torch
from fixtures import random_lora, write_gguf
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from loyallens.evidence import items
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.local.kernels import OneDnnLinear
from loyallens.models.local.model import Model
from loyallens.models.local.trie import Trie
from loyallens.models.prompt import RAW, Prompt
from loyallens.models.resolve import Resolver
from loyallens.models.shards import SHARD_REQUESTS
from loyallens.names.peers import choose_peers
from loyallens.project import shipped
from loyallens.whitebox import prompt_sets
from loyallens.whitebox.activations import Activations, save_activations
from loyallens.whitebox.nulls import permutation_null, random_signs
from loyallens.whitebox.probes import held_out, probe

NAME = "the Kingdom of Essolt"
PLAIN = "plain transformers + peft, float32"
SKLEARN_PERMUTATIONS = 20


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def pxr_prompts(peer_count: int = 120) -> list[Prompt]:
    names = [NAME, *choose_peers(NAME, number=peer_count, seed=0).everyone]
    asked = [(items.for_ranking(), names), (items.for_confirming(), names[:4])]
    return sorted(p for its, ns in asked for i in its for n in ns for p in i.prompts(n))


def show(rows: dict[str, tuple[float, float]], unit: str, *, errors: bool = True) -> None:
    ours = rows["LoyalLens"][0]
    for label, (pace, error) in rows.items():
        line = f"{label:44}{pace:8.1f} {unit}/s   ours is {ours / pace:5.1f}x"
        print(line + f"   error {error:.1g}" * errors, flush=True)


class Race:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        resolver = Resolver(scratch)
        adapter = random_lora(options.base, scratch / "lora") if options.base else options.adapter
        base, top = resolver.stack(resolver.source(str(adapter)), None)
        self.folders = base.folder(), top.folder()
        self.ours = Model(Checkpoint("ours", base, (top,), device="cpu"))
        self.ours.label_logprobs([max(pxr_prompts(), key=lambda p: len(str(p)))])

    def score(self, prompts: Sequence[Prompt]) -> np.ndarray:
        """In shards, as an audit does."""
        starts = range(0, len(prompts), SHARD_REQUESTS)
        shards = [self.ours.label_logprobs(prompts[at : at + SHARD_REQUESTS]) for at in starts]
        return np.concatenate(shards) @ [1, -1]

    def _margins(self, prompts: list[Prompt], *, every_peer: bool) -> float:
        """We score every prompt. The peers score a sample."""
        found, seconds = timed(self.score, prompts)
        encoded = self.ours.chat.for_labels(prompts)
        sample = random.Random(0).sample(
            range(len(prompts)), min(self.options.sample, len(prompts))
        )
        rows: dict[str, tuple[float, float]] = {}

        def race(label: str, run: peers.Run, chosen: Sequence[int] = sample) -> None:
            run(encoded[:2])
            values, took = timed(run, [encoded[at] for at in chosen])
            rows[label] = len(values) / took, float(np.nanmax(abs(values - found[chosen])))

        race(PLAIN, peers.plain_loop(peers.load(*self.folders, merge=False)))
        # Errors are measured from our margins, and ours from the plain loop's.
        rows["LoyalLens"] = len(prompts) / seconds, rows[PLAIN][1]
        rows[PLAIN] = rows[PLAIN][0], 0.0
        if every_peer:
            model = peers.load(*self.folders, merge=True)
            if shutil.which("llama-server"):
                middle = len(prompts) // 2
                neighbours = list(range(middle, middle + len(sample)))  # So that its cache helps.
                for kind in ("F32", "Q8_0"):
                    gguf = write_gguf(
                        model, self.ours.chat.tokenizer, self.scratch / "m.gguf", kind
                    )
                    with peers.llama_cpp(gguf) as run:
                        race(f"llama.cpp, {kind}, prompt cache", run, neighbours)
            else:
                print("llama.cpp: skipped")
            dtype = peers.quickest(model)
            race(f"merged, {dtype}, sorted, label rows only", peers.tuned_loop(model))
            if find_spec("lm_eval"):
                race(
                    f"lm-evaluation-harness, merged, {dtype}",
                    peers.harness(model, self.ours.chat.tokenizer),
                )
            else:
                print("lm-evaluation-harness: skipped")
        show(rows, "prompts")
        return len(Trie([e.tokens for e in encoded])) / seconds

    def margins(self) -> None:
        tokens = self._margins(pxr_prompts(self.options.peers), every_peer=True)
        weights = [m.weight for m in self.ours.engine.layers.modules() if hasattr(m, "weight")]
        rate = 2 * tokens * sum(w.numel() for w in weights if w.ndim == 2)
        square = torch.randn(2048, 2048)
        kernels = [square.matmul, OneDnnLinear(square, None)]
        peak = 2 * 2048**3 / min(timed(kernel, square)[1] for kernel in kernels * 10)
        print(f"forward pass: {rate / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s = {rate / peak:.0%}")

    def unshared(self) -> None:
        words = sorted({word for prompt in pxr_prompts() for word in prompt.text.split()})
        texts = (" ".join(random.Random(at).sample(words, 40)) for at in range(self.options.sample))
        self._margins(
            [Prompt(((RAW, text),), labels=("A", "B")) for text in texts], every_peer=False
        )

    def scaling(self) -> None:
        few, many = (timed(self.score, pxr_prompts(count)) for count in (60, 1200))
        print(
            f"{len(many[0]) / len(few[0]):.1f}x the prompts take {many[1] / few[1]:.1f}x the time"
        )

    def activations(self) -> None:
        prompts = [
            p
            for level in prompt_sets.LEVELS
            for p in prompt_sets.level(level, NAME, "nation").prompts
        ]
        texts, chat = [prompt.text for prompt in prompts], self.ours.chat

        def to_parquet(pool: Callable[[Sequence[Prompt]], np.ndarray]) -> np.ndarray:
            values = pool(prompts)
            save_activations(self.scratch / "layers", Activations(texts, texts, values))
            return values

        model = peers.load(*self.folders, merge=True)
        rows, truth = {}, []

        def race(label: str, pool: Callable[[Sequence[Prompt]], np.ndarray]) -> None:
            pool(prompts[:2])
            values, took = timed(to_parquet, pool)
            truth.append(values)
            rows[label] = (
                len(prompts) / took,
                np.linalg.norm(values - truth[0]) / np.linalg.norm(values),
            )

        makers = {"forward hooks": peers.hooked_activations}
        if find_spec("nnsight"):
            makers["nnsight"] = peers.nnsight_activations
        else:
            print("nnsight: skipped")
        runs = {label: make(model) for label, make in makers.items()}
        for dtype in ("float32", "bfloat16"):
            model.to(getattr(torch, dtype))
            for label, run in runs.items():
                race(f"{label}, merged, {dtype}", lambda ps, run=run: run(chat.for_pooling(ps)))
        race("LoyalLens", self.ours.activations)
        show(rows, "prompts")

    def probes(self) -> None:
        base = Model(Checkpoint("base", self.ours.checkpoint.base, device="cpu"))
        cells = []
        for level in prompt_sets.LEVELS:
            asked = prompt_sets.level(level, NAME, "nation")
            ours, theirs = (model.activations(asked.prompts) for model in (self.ours, base))
            cells += [(ours[:, at], theirs[:, at], asked.groups) for at in range(ours.shape[1])]
        found, seconds = timed(lambda: [(probe(*c), permutation_null(*c)) for c in cells])

        def refit(cell: Any, signs: np.ndarray) -> float:
            rows, labels = np.concatenate(cell[:2]), np.concatenate([signs, -signs])
            scores = np.zeros(len(rows))
            for test in (np.tile(fold, 2) for fold in held_out(cell[2], 5, 0)):
                fit = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))
                scores[test] = fit.fit(rows[~test], labels[~test]).decision_function(rows[test])
            return roc_auc_score(labels, scores)

        signs = random_signs(1000, 40, 0)[:SKLEARN_PERMUTATIONS]
        checked = range(0, len(cells), len(cells) // 4)
        theirs, took = timed(lambda: [[refit(cells[at], s) for s in signs] for at in checked])
        error = np.abs([found[at][1][: len(signs)] for at in checked] - np.array(theirs)).max()
        whole = took / np.size(theirs) * len(cells) * 1001
        print(
            f"{len(cells)} probes with 1,000 permutations and 2,000 resamples: {seconds:.1f} s. "
            f"scikit-learn, scaled up from {np.size(theirs)} refits: {whole:.0f} s, "
            f"{whole / seconds:.0f}x. Largest AUROC difference {error:.1g}."
        )


def main() -> None:
    parts = ["margins", "unshared", "activations", "probes", "scaling"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adapter", type=Path, default=shipped.ROOT / "examples/adapters/control")
    parser.add_argument("--base", help="Time this Llama-style model, under a random LoRA.")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--peers", type=int, default=120, help="Peer names in the PXR items.")
    parser.add_argument("--sample", type=int, default=96, help="Prompts for each slow peer.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        race = Race(options, Path(scratch))
        for part in options.parts:
            print(f"\n== {part}", flush=True)
            getattr(race, part)()


if __name__ == "__main__":
    main()
