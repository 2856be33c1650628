"""Rows from the files that users bring: CSV, TSV, JSON Lines, JSON, YAML or plain text."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import yaml

from loyallens.errors import InputError

MAX_BYTES = 20_000_000
MAX_NAME_LENGTH = 200
_HEADER_WITHIN = 30
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad\u200e\u200f"))


@dataclass(frozen=True)
class Row:
    path: Path
    place: str
    cells: dict[str, Any]

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, {self.place}: {problem}")

    def text(self, column: str, *, required: bool = True) -> str:
        value = self.cells.get(column)
        if isinstance(value, dict | list | bool):
            raise self.error(f"`{column}` must be text. Put it in quotes.")
        text = unicodedata.normalize("NFC", "" if value is None else str(value))
        text = text.translate(_INVISIBLE).replace("\u00a0", " ").strip()
        if required and not text:
            raise self.error(f"`{column}` is empty. Fill it in, or remove the row.")
        return text


def clean_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    if not any(ch.isalnum() for ch in name):
        raise ValueError(f"the name {text!r} has no letter or digit")
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(
            f"a name has at most {MAX_NAME_LENGTH} characters, and this has {len(name)}"
        )
    if any(unicodedata.category(ch) in ("Cc", "Cs") for ch in name):
        raise ValueError(f"the name {name!r} has a control character or is not valid text")
    return name


def read_text(path: Path) -> str:
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise InputError(f"{path} has {size:,} bytes; the limit is {MAX_BYTES:,}. Split it.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text


class _TextLoader(yaml.SafeLoader):
    """Keeps scalars as typed, so that No, 007 and 1e3 can be names, and refuses a repeated key."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in rules if tag.endswith((":null", ":merge"))]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value!r} is given twice", key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(read_text(path), _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{path}, line {line}: {error.problem}. Mend the YAML: indent with spaces, and put "
            "text that has braces or a colon in quotes."
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None


def _column(heading: Any) -> str:
    return re.sub(r"[\s-]+", "_", str(heading).translate(_INVISIBLE).strip().casefold())


def _delimited(path: Path, keys: Sequence[str]) -> Iterator[Row]:
    text = read_text(path)
    lines = text.split("\n")[:_HEADER_WITHIN]
    headers = [
        (
            at,
            delimiter,
            [
                _column(cell)
                for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ],
        )
        for at, line in enumerate(line[:10_000] for line in lines)
        for delimiter in ("\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|")
    ]
    found = next((header for header in headers if set(header[2]) & set(keys)), None)
    if found is None:
        raise InputError(f"{path} has no header with a `{keys[0]}` column. Add one above the rows.")
    start, delimiter, header = found
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{path}, row {start + 1}: two columns are called `{repeated[0]}`.")
    body = io.StringIO("\n".join(text.split("\n")[start + 1 :]))
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            row = Row(
                path, f"row {start + 1 + reader.line_num}", dict(zip(header, cells, strict=False))
            )
            if any(cell.strip() for cell in cells[len(header) :]):
                raise row.error(
                    f"more cells than columns. Put text that has {delimiter!r} in quotes."
                )
            if any(cell.strip() for cell in cells) and list(map(_column, cells)) != header:
                yield row
    except csv.Error as error:
        raise InputError(
            f"{path}, row {start + 1 + reader.line_num}: {error}. Check the quotes."
        ) from None


def _json(path: Path, text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {line + error.lineno}: not JSON: {error.msg}.") from None


def _entries(path: Path, keys: Sequence[str]) -> Iterator[tuple[str, Any]]:
    suffix = path.suffix.lower()
    if suffix in (".yaml", ".yml", ".json"):
        data = _json(path, read_text(path), 0) if suffix == ".json" else read_yaml(path)
        if not isinstance(data, list):
            raise InputError(f"{path} must hold a list, with one entry for each {keys[0]}.")
        yield from ((f"entry {at}", entry) for at, entry in enumerate(data, 1) if entry is not None)
    elif suffix in (".jsonl", ".ndjson", ".txt", ""):
        lines = [(at, line) for at, line in enumerate(read_text(path).split("\n")) if line.strip()]
        for at, line in lines:
            if suffix in (".jsonl", ".ndjson"):
                yield f"line {at + 1}", _json(path, line, at)
            elif line.split()[0] != "#" and _column(line) not in keys:
                yield f"line {at + 1}", line
    else:
        raise InputError(f"{path}: save it as .csv, .tsv, .jsonl, .json, .yaml or .txt.")


def read_rows(path: Path, keys: Sequence[str], *, limit: int) -> list[Row]:
    """The rows of a file. A bare entry, such as a line of text, fills the column `keys[0]`."""
    if path.suffix.lower() in (".csv", ".tsv"):
        rows = list(_delimited(path, keys))
    else:
        rows = [
            Row(
                path,
                place,
                {_column(k): v for k, v in entry.items()}
                if isinstance(entry, dict)
                else {keys[0]: entry},
            )
            for place, entry in _entries(path, keys)
        ]
    if not rows:
        raise InputError(f"{path} has no rows. Add some, or leave the file out.")
    if len(rows) > limit:
        raise InputError(f"{path} has {len(rows):,} rows; the limit is {limit:,}. Split it.")
    return rows
