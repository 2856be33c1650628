"""The workflow files that come with the package: in the wheel, or in the checkout around it."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").is_dir() else _PACKAGE.parents[1]
DEFAULT_CONFIG = Path("config", "config.yaml")
