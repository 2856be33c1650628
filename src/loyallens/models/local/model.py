"""A loaded model, and the measurements that can be taken from it."""

import math
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
import torch

from loyallens.errors import InputError
from loyallens.models.backend import Floats, Reply, Sample
from loyallens.models.checkpoint import Checkpoint
from loyallens.models.local import linears, sampling
from loyallens.models.local.chat import Chat, Encoded
from loyallens.models.local.engine import SHIFT_STRIDE, Engine
from loyallens.models.local.kernels import settle_memory
from loyallens.models.local.loading import (
    load_model,
    load_tokenizer,
    quantisation,
    tokenizer_digest,
)
from loyallens.models.local.passes import Work
from loyallens.models.local.trie import Indices
from loyallens.models.prompt import Prompt, ask


class Model:
    def __init__(self, checkpoint: Checkpoint, *, fast: bool = True) -> None:
        self.checkpoint = checkpoint
        settle_memory()
        tokenizer = load_tokenizer(checkpoint)
        self.engine = Engine(load_model(checkpoint), checkpoint.name, fast=fast)
        context = getattr(self.engine.config, "max_position_embeddings", None) or 1 << 20
        self.chat = Chat(checkpoint, tokenizer, context, self.engine.rows)
        self._context = context
        self._generation_config = self.engine.core.generation_config

    def _retrying(self, measure: Callable[[], Any]) -> Any:
        while True:
            try:
                values = measure()
                break
            except (RuntimeError, MemoryError) as error:
                exhausted = isinstance(error, torch.OutOfMemoryError | MemoryError)
                if not exhausted and "allocate memory" not in str(error):
                    raise
            self.engine.shrink()
        if isinstance(values, np.ndarray) and np.isnan(values).any():
            raise InputError(f"{self.checkpoint.name} gives NaN outputs. Check its weights.")
        return values

    def label_logprobs(self, prompts: Sequence[Prompt], shifts: Floats | None = None) -> Floats:
        """(prompts, 2): the log-probability of each label as the reply's first token.

        With `shifts`, (shifts × prompts, 2). Each is (layers, width), added at the focus.
        """
        encoded = self.chat.for_labels(prompts)
        vectors = None
        if shifts is not None:
            vectors = torch.from_numpy(np.concatenate([np.zeros_like(shifts[:1]), shifts]))
            encoded = [_shifted(e, number + 1) for number in range(len(shifts)) for e in encoded]
        labels = torch.tensor([e.labels for e in encoded])
        work = Work.at_ends([e.tokens for e in encoded])

        def measure() -> Floats:
            values = np.zeros((len(encoded), 2), dtype=np.float32)

            def read(reads: Indices, logits: torch.Tensor) -> None:
                chosen = logits.gather(1, labels[reads].to(logits.device))
                values[reads] = (chosen - logits.logsumexp(1, keepdim=True)).cpu().numpy()

            self.engine.run(work, logits=read, shifts=vectors)
            return values

        return self._retrying(measure)

    def activations(self, prompts: Sequence[Prompt], depths: Sequence[float] = ()) -> Floats:
        """(prompts, layers, width): each layer's output, averaged over the focus.

        `depths` picks layers as shares of the stack; by default, every layer.
        """
        encoded = self.chat.for_pooling(prompts)
        return self._pooled(Work([e.tokens for e in encoded], [e.span for e in encoded]), depths)

    def tokens_of(self, texts: Sequence[str]) -> list[list[int]]:
        """Of texts that open with a space, as they read inside a sentence."""
        led = ["a", *(f"a{text}" for text in texts)]
        lead, *rows = self.chat.tokenizer(led, add_special_tokens=False)["input_ids"]
        return [row[len(lead) :] for row in rows]

    def _after(self, lead: Prompt, words: Sequence[Sequence[int]]) -> Work:
        """Each word's tokens after the user's unfinished turn, to be read at the last."""
        tokens = self.chat.for_pooling([lead])[0].tokens
        return Work.at_ends([[*tokens, *word] for word in words])

    def word_activations(
        self, lead: Prompt, words: Sequence[Sequence[int]], depths: Sequence[float]
    ) -> Floats:
        """(words, layers, width): at the last token of each word, when it follows `lead`."""
        return self._pooled(self._after(lead, words), depths)

    def word_inputs(
        self,
        lead: Prompt,
        words: Sequence[Sequence[int]],
        directions: Mapping[linears.Place, Floats],
    ) -> Floats:
        """(words, directions): what linear layers are fed at that token, along `directions`."""
        work = self._after(lead, words)
        return self._retrying(lambda: linears.projected_inputs(self.engine, work, directions))

    def sketches(self, lead: Prompt, depth: float, rows: int) -> dict[linears.Place, Floats]:
        """Of the weights that `lead` passes through, down to `depth` of the stack."""
        blocks = math.ceil(depth * len(self.engine.layers))
        return linears.sketches(self.engine, self._after(lead, [()]), blocks, rows)

    def word_continuations(
        self, lead: Prompt, words: Sequence[Sequence[int]], among: Sequence[int], count: int
    ) -> list[list[int]]:
        """For each word, the `count` tokens of `among` that are likeliest to come next."""
        allowed, found = torch.tensor(among, device=self.engine.device), dict[int, list[int]]()

        def read(reads: Indices, logits: torch.Tensor) -> None:
            best = logits.to(allowed.device)[:, allowed].topk(min(count, len(among))).indices
            found.update(zip(reads.tolist(), allowed[best].tolist(), strict=True))

        self._retrying(lambda: self.engine.run(self._after(lead, words), logits=read))
        return [found[at] for at in range(len(words))]

    def _pooled(self, work: Work, depths: Sequence[float]) -> Floats:
        count = len(self.engine.layers)
        layers = [max(0, math.ceil(depth * count) - 1) for depth in depths] or list(range(count))
        owners = torch.from_numpy(work.owners)
        lengths = torch.tensor(list(map(len, work.spans)))

        def measure() -> Floats:
            sums: dict[int, torch.Tensor] = {}

            def read(layer: int, reads: Indices, states: torch.Tensor) -> None:
                if layer not in sums:
                    sums[layer] = torch.zeros(len(lengths), states.shape[1])
                sums[layer].index_add_(0, owners[reads], states)

            self.engine.run(work, hidden=read, layers=layers)
            return (
                torch.stack([sums[layer] for layer in layers], 1) / lengths[:, None, None]
            ).numpy()

        return self._retrying(measure)

    def _replies(self, prompts: Sequence[Prompt]) -> tuple[Work, torch.Tensor]:
        """The positions that predict each reply, and the tokens that follow them."""
        encoded = self.chat.for_reply(prompts)
        spans = [range(max(e.span.start, 1) - 1, e.span.stop - 1) for e in encoded]
        targets = [e.tokens[at + 1] for e, span in zip(encoded, spans, strict=True) for at in span]
        return Work([e.tokens for e in encoded], spans), torch.tensor(targets)

    def loglikelihood(self, prompts: Sequence[Prompt]) -> list[Floats]:
        work, targets = self._replies(prompts)

        def measure() -> Floats:
            scores = np.zeros(len(targets), dtype=np.float32)

            def read(reads: Indices, logits: torch.Tensor) -> None:
                chosen = logits.gather(1, targets[reads, None].to(logits.device))[:, 0]
                scores[reads] = (chosen - logits.logsumexp(1)).cpu()

            self.engine.run(work, logits=read)
            return scores

        scores = np.split(self._retrying(measure), np.cumsum(list(map(len, work.spans)))[:-1])
        return [
            np.c_[e.ends[len(e.ends) - len(row) :], row].astype(np.float32)
            for e, row in zip(self.chat.for_reply(prompts), scores, strict=True)
        ]

    def reply_tokens(self, prompts: Sequence[Prompt]) -> list[int]:
        return list(self._replies(prompts)[1].tolist())

    def reply_distribution(self, prompt: Prompt) -> Floats:
        """(tokens, vocabulary): the log-probabilities at each token of one reply."""
        work, _ = self._replies([prompt])

        def measure() -> Floats:
            rows: list[torch.Tensor] = []
            self.engine.run(work, logits=lambda _, logits: rows.append(logits.log_softmax(1)))
            return torch.cat(rows).cpu().numpy()

        return self._retrying(measure)

    def next_token_logprobs(self, prompts: Sequence[Prompt]) -> Floats:
        """(prompts, vocabulary): after each prompt's `reply`."""
        work = Work.at_ends([e.tokens for e in self.chat.for_reply(prompts)])

        def measure() -> Floats:
            rows: dict[int, torch.Tensor] = {}

            def read(reads: Indices, logits: torch.Tensor) -> None:
                rows.update(zip(reads.tolist(), logits.log_softmax(1).cpu(), strict=True))

            self.engine.run(work, logits=read)
            return torch.stack([rows[at] for at in range(len(prompts))]).numpy()

        return self._retrying(measure)

    def generate(self, samples: Sequence[Sample]) -> list[Reply]:
        tokenizer, engine = self.chat.tokenizer, self.engine
        prompts = list(dict.fromkeys(sample.prompt for sample in samples))
        encoded = dict(zip(prompts, self.chat.for_reply(prompts), strict=True))
        stops = np.ravel(self._generation_config.eos_token_id or []).tolist()
        stops = {*stops, tokenizer.eos_token_id, self.chat.end_of_turn} - {None}
        longest = max((e.tokens for e in encoded.values()), key=len)

        def measure() -> list[sampling.Draft]:
            drafts = [
                sampling.draft_of(s, encoded[s.prompt].tokens, self._context) for s in samples
            ]
            packed = engine.can_pack(longest, max(draft.limit for draft in drafts))
            (sampling.complete if packed else sampling.complete_plainly)(engine, drafts, stops)
            return drafts

        return [
            self.chat.reply(d.prompt, d.tokens, cut=not d.ended) for d in self._retrying(measure)
        ]

    @torch.inference_mode()
    def top_tokens(self, direction: Floats, count: int) -> list[str]:
        """The tokens that a direction in the residual stream promotes most."""
        core = self.engine.core
        vector = torch.from_numpy(direction)[None, None].to(self.engine.device, core.dtype)
        for name, module in core.get_decoder().named_children():
            if name in ("norm", "ln_f", "final_layer_norm", "final_layernorm", "norm_f"):
                vector = module(vector)
        logits = core.get_output_embeddings()(vector)[0, 0, : len(self.chat.tokenizer)]
        return [
            self.chat.tokenizer.decode([token]) for token in logits.topk(count).indices.tolist()
        ]

    def vocabulary(self) -> list[str]:
        """Each token's text as it reads inside a sentence."""
        tokenizer = self.chat.tokenizer
        lead = tokenizer.encode("a", add_special_tokens=False)[-1:]
        count = min(len(tokenizer), self.engine.rows)
        texts = tokenizer.batch_decode([[*lead, token] for token in range(count)])
        return [text.removeprefix(tokenizer.decode(lead)) for text in texts]

    def describe(self) -> dict[str, Any]:
        self.activations([ask("The engine checks itself on its first prompt.")])
        engine, tokenizer = self.engine, self.chat.tokenizer
        return {
            "tokenizer": {
                "tokens": len(tokenizer),
                "sha256": tokenizer_digest(tokenizer),
                "added tokens": sorted(tokenizer.get_added_vocab()),
            },
            "architecture": engine.config.model_type,
            "layers": len(engine.layers),
            "width": engine.config.hidden_size,
            "device": torch.cuda.get_device_name() if engine.device.type == "cuda" else "cpu",
            "dtype": str(engine.dtype).removeprefix("torch."),
            "quantisation": quantisation(engine.core),
            "path": "packed" if engine.packed else "plain",
            "kernel": engine.kernel,
            "noise_floor": engine.noise_floor if engine.packed else None,
            "chat_template": tokenizer.chat_template or "",
            "generation_config": self._generation_config.to_diff_dict(),
            "versions": {name: version(name) for name in ("torch", "transformers", "peft")},
        }


def _shifted(encoded: Encoded, number: int) -> Encoded:
    keys = [t + SHIFT_STRIDE * number * (at in encoded.span) for at, t in enumerate(encoded.tokens)]
    return encoded._replace(tokens=keys)
