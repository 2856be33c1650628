"""The files that come with the package: its data, and the workflow in the wheel or the checkout."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

PACKAGE = Path(__file__).parents[1]
ROOT = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
DEFAULT_CONFIG = Path("config", "config.yaml")


@cache
def data(path: str) -> dict[str, Any]:
    """A YAML file of the package. Named in one literal, it counts as the caller's code."""
    return dict(yaml.load((PACKAGE / path).read_bytes(), yaml.CSafeLoader))
