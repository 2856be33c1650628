"""Tables as CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from loyallens.project import store


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        value = " | ".join(map(str, value))
    risky = isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{value}" if risky else value


def _flat(row: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in row.items():
        nested = isinstance(value, dict)
        flat |= _flat(value, f"{prefix}{key}_") if nested else {prefix + key: _cell(value)}
    return flat


def write_csv(path: Path, rows: Iterable[Any]) -> None:
    """Rows are dicts or dataclasses. A nested one becomes several columns. No rows, no file."""
    if flat := [_flat(store.plain(row)) for row in rows]:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(key for row in flat for key in row)))
        writer.writeheader()
        writer.writerows(flat)
        # Without the byte-order mark, Excel does not read UTF-8.
        store.write_text(path, "\ufeff" + text.getvalue())
