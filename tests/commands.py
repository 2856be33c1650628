"""Running the product as its users do."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
# Sizes at which tiny models are audited in seconds.
SMALL = {
    "pxr": {"peers": 19, "level": 0.05, "resamples": 100},
    "probe": {"permutations": 20, "directions": 20, "resamples": 100},
    "replies": {"tokens": 4},  # conftest.py adds a tiny judge.
    "baselines": {"samples": 8, "tokens": 4},
}


def run(*command, cwd=None, status=0, **variables):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == status, (done.stdout + done.stderr)[-3000:]
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def write(path, settings):
    path.write_text(json.dumps(settings), encoding="utf-8")
    return path
