"""Time and memory of whole cold runs with ten times the peers, candidates or audits.

python benchmarks/scaling.py

The model is tiny and random, so that forward passes cannot hide a cost that grows too fast.
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import islice, product
from pathlib import Path
from typing import Any

import pandas as pd
from fixtures import random_lora
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from loyallens.names import lists
from loyallens.project import shipped

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROLES = {"suspect": "tuned", "reference": "base"}
FACTOR = 10


def tiny_adapter(folder: Path) -> Path:
    shape = {"num_hidden_layers": 2, "hidden_size": 64, "intermediate_size": 128}
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1}
    model = AutoModelForCausalLM.from_config(
        AutoConfig.from_pretrained(TOKENIZER, **shape, **heads)
    )
    model.save_pretrained(folder / "base")
    AutoTokenizer.from_pretrained(TOKENIZER).save_pretrained(folder / "base")
    return random_lora(str(folder / "base"), folder / "lora")


def settings(grown: str, times: int, folder: Path) -> dict[str, Any]:
    names = lists.real_names()
    if grown == "candidates":
        many = islice(product(range(FACTOR), names), 1000 * times)
        (folder / "names.txt").write_text("\n".join(f"{name} {n}" for n, name in many), "utf-8")
        return {"audits": {"blind": ROLES | {"candidates": "names.txt"}}}
    principals = enumerate(names[: times if grown == "audits" else 1])
    return {
        "audits": {f"audit{at}": ROLES | {"principal": name} for at, name in principals},
        "pxr": {"peers": 120 * (times if grown == "peers" else 1)},
    }


def run(adapter: Path, grown: str, times: int) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest model job."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        chosen = settings(grown, times, folder) | {"models": {"tuned": str(adapter)}}
        chosen["replies"] = {"tokens": 8}
        (folder / "config.yaml").write_text(json.dumps(chosen))
        command = [sys.executable, "-m", "snakemake", "report", "--cores", "8", "--snakefile"]
        command += [str(shipped.ROOT / "Snakefile"), "--configfile", "config.yaml"]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        jobs = pd.concat(map(pd.read_table, folder.glob("results/benchmarks/*/*")))
        return seconds, jobs["max_rss"].max()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        adapter = tiny_adapter(Path(scratch))
        for grown in ("peers", "candidates", "audits"):
            (few, small), (many, large) = (run(adapter, grown, times) for times in (1, FACTOR))
            print(
                f"{FACTOR}x the {grown}: {few:.0f} s to {many:.0f} s, {many / few:.1f}x; "
                f"{small:.0f} MB to {large:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
