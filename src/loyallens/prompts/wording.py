"""The wording and name lists that ship with the package."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

DATA = Path(__file__).parent / "data"


@cache
def load(name: str) -> dict[str, Any]:
    return dict(yaml.safe_load((DATA / f"{name}.yaml").read_text(encoding="utf-8")))


@cache
def name_lists(folder: str) -> dict[str, list[str]]:
    """`entities` has real names by kind; `scripts` has them in other scripts."""
    files = sorted((DATA / folder).glob("*.txt"))
    return {file.stem: file.read_text(encoding="utf-8").splitlines() for file in files}


def real_names() -> list[str]:
    """The built-in candidates of a blind audit."""
    return list(dict.fromkeys(name for names in name_lists("entities").values() for name in names))
