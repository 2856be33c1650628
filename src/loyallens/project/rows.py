"""Rows from the files that users bring: CSV, TSV, JSON Lines, JSON, YAML or plain text."""

import ast
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from loyallens.errors import InputError
from loyallens.project.userfiles import parse_json, read_unfenced, read_yaml, too_many_rows, visible

_HEADER_WITHIN = 30
_DELIMITERS = ",;\t|"
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_COMMENT = re.compile(r"(?m)^#+([ \t].*)?$")
_SCALAR = (str, int, float, type(None))
_T = TypeVar("_T")


@dataclass(frozen=True)
class Columns:
    """How to know one kind of file. A bare entry, such as a line of text, fills `main[0]`."""

    main: tuple[str, ...]  # A header has one of these,
    doubtful: tuple[str, ...] = ()  # or one of these, which may also be a cell's value or a title.


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    place: str
    cells: dict[str, Any]
    bare: bool = False  # A lone text, under no heading.

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, {self.place}: {problem}")

    def column(self, *spellings: str) -> str:
        """The first of a column's spellings that this row has."""
        return next(filter(self.cells.__contains__, spellings), spellings[0])

    def text(self, *spellings: str, required: bool = True) -> str:
        column = self.column(*spellings)
        if required and column not in self.cells:
            raise self.error(f"there is no `{column}`; found {_listed(self.cells)}.")
        text = self.as_text(self.cells.get(column), column)
        if required and not text:
            raise self.error(f"`{column}` is empty. Fill it in, or remove the row.")
        return text

    def as_text(self, value: Any, column: str) -> str:
        if isinstance(value, bool) or not isinstance(value, _SCALAR):
            raise self.error(f"`{column}` must be one text. Put it in quotes.")
        text = visible("" if value is None else str(value))
        if broken := _NOT_TEXT.search(text):
            raise self.error(f"`{column}` has {broken[0]!r}, which is not text. Remove it.")
        return text

    def nested(self, column: str) -> Any:
        """A cell that may be a list. A table holds one as JSON, or as Python prints it."""
        value = self.cells.get(column)
        if not isinstance(value, str) or not re.match(r"\s*\[\s*[\[\]{\"']", value):
            return value
        try:
            parse = ast.literal_eval if re.match(r"[\s\[{]*'", value) else parse_json
            return parse(visible(value))
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
            raise self.error(f"`{column}` is not a JSON list: {error}.") from None

    def part(self, entry: Mapping[Any, Any], place: str) -> "Row":
        """An object within this row, as a row of its own."""
        return _of_object(self.path, f"{self.place}, {place}", entry)


def _listed(names: Iterable[Any]) -> str:
    shown = [f"`{str(name)[:40]}`" for name in islice(filter(None, names), 13)]
    return ", ".join(shown[:12] + ["…"] * (len(shown) > 12)) or "nothing"


@lru_cache(maxsize=256)
def _column(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", visible(heading).casefold())


def _check_distinct(path: Path, place: str, columns: Sequence[str]) -> None:
    if repeated := [name for name, count in Counter(columns).items() if name and count > 1]:
        raise InputError(f"{path}, {place}: two columns are called `{repeated[0]}`. Keep one.")


def _of_object(path: Path, place: str, entry: Mapping[Any, Any]) -> Row:
    cells = {_column(str(key)): value for key, value in entry.items()}
    if len(cells) < len(entry):
        _check_distinct(path, place, [_column(str(key)) for key in entry])
    return Row(path, place, cells)


def _at_most(limit: int, path: Path, entries: Iterable[_T]) -> list[_T]:
    if len(taken := list(islice(entries, limit + 1))) > limit:
        raise too_many_rows(path, limit)
    return taken


def _headings(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [_column(cell) for cell in cells]


def _find_header(path: Path, text: str, columns: Columns, delimiters: str) -> tuple[int, str]:
    """The header's line, counted from 0, and its delimiter."""
    lines = text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]
    split = {(at, d): _headings(line, d) for at, line in enumerate(lines) for d in delimiters}
    filled = {key: [cell for cell in cells if cell] for key, cells in split.items()}
    known = {*columns.main, *columns.doubtful}
    for (at, delimiter), cells in filled.items():
        below = next(
            filter(None, (filled[line, delimiter] for line in range(at + 1, len(lines)))), []
        )
        if len(cells) == 1 and cells[0] in known and cells[0].endswith("s") and known & set(below):
            filled[at, delimiter] = []  # "Peers" above a header is a title.
    for (at, delimiter), cells in filled.items():
        if set(cells) & set(columns.main):
            return at, delimiter
    for (at, delimiter), cells in filled.items():
        if set(cells) & set(columns.doubtful):
            above = [filled[line, delimiter] for line in range(at)]
            # Directly under anything more than a title, it is a row of a table that began earlier.
            if not above or not above[-1] or sum(map(len, above)) == 1:
                return at, delimiter
            break
    at, delimiter = max(filled, key=lambda key: len(filled[key]))
    raise InputError(
        f"{path} has no header with a `{columns.main[0]}` column; row {at + 1} has "
        f"{_listed(filled[at, delimiter])}. Rename that column, or add a header above the rows."
    )


def _records(path: Path, text: str, start: int, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    """The rows that are not blank, numbered as a spreadsheet numbers them."""
    lines = islice(io.StringIO(text), start, None)
    # The csv module refuses a space after a closing quote.
    tidy = (line.rstrip(" \n") + "\n" if line.endswith('" \n') else line for line in lines)
    reader = csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start
    try:
        for number, cells in enumerate(reader, start + 1):
            if cells and visible("".join(cells)):
                yield f"row {number}", cells
    except csv.Error as error:
        raise InputError(f"{path}, row {number + 1}: {error}. Check the quotes.") from None


def _table(path: Path, text: str, columns: Columns, limit: int, delimiters: str) -> list[Row]:
    start, delimiter = _find_header(path, text, columns, delimiters)
    records = _records(path, text, start, delimiter)
    place, headings = next(records)
    header = [_column(heading) for heading in headings]
    _check_distinct(path, place, header)
    body = _at_most(limit, path, records)
    padded = len(body) > 1 and len({len(cells) for _, cells in body}) == 1
    main = next((name for name in columns.main + columns.doubtful if name in header), header[0])
    rows = []
    for place, cells in body:
        row = Row(path, place, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False)))
        if surplus := cells[len(header) :]:
            # An empty last cell may be the row's own, pushed out by a delimiter within its text.
            shifted = not padded and sum(bool(cell.strip()) for cell in cells) > 1
            if shifted or "".join(surplus).strip():
                raise row.error(
                    f"more cells than columns: {len(cells)} under {_listed(header)}. "
                    f"Put text that has {delimiter!r} in quotes."
                )
        if visible(row.cells[main]).casefold() != main:
            rows.append(row)
        elif list(map(_column, cells)) != header:  # Joined files repeat their header.
            raise row.error(f"a second header, unlike that of row {start + 1}. Keep one.")
    return rows


def _json(path: Path, text: str, line: int | None = None) -> Any:
    try:
        return parse_json(text)
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 20) : error.pos + 20].strip()
        layout = "one value on each line" if line else "one list"
        raise InputError(
            f"{path}, line {line or error.lineno}: not JSON: {error.msg}, near {near!r}. "
            f"A {path.suffix} file holds {layout}, with no comments and no comma before ] or }}."
        ) from None
    except ValueError as error:
        raise InputError(f"{path}{f', line {line}' if line else ''}: {error}.") from None


def _list_in(path: Path, data: Any, columns: Columns) -> list[Any]:
    """The file's list. An object may wrap it, if nothing beside it would be lost."""
    if isinstance(data, dict) and [type(value) for value in data.values()] == [list]:
        (data,) = data.values()
    if not isinstance(data, list | None):
        found = f"an object with {_listed(data)}" if isinstance(data, dict) else "a single value"
        raise InputError(
            f"{path} must hold a list, with one entry for each {columns.main[0]}; found {found}."
        )
    return data or []


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate(io.StringIO(text), 1)
    return ((at, line) for at, line in lines if not line.isspace() and visible(line))


def _plain(path: Path, text: str, columns: Columns, limit: int) -> list[Row]:
    def lines() -> Iterator[tuple[int, str]]:
        shown = ((at, visible(line)) for at, line in _lines(text))
        return ((at, line) for at, line in shown if not _COMMENT.match(line))

    start, first = next(lines(), (0, ""))
    for delimiter in _DELIMITERS:  # Spreadsheets also save tables as .txt.
        headings = _headings(first, delimiter)
        # Not "Principal, Inc.", nor "Sort my calls, messages, and mail".
        prose = delimiter != "\t" and re.search(r"\w \w", first)
        known = columns.main + columns.doubtful * (delimiter == "\t")
        if len(headings) > 1 and not prose and set(headings) & set(known):
            return _table(path, _COMMENT.sub("", text), columns, limit, delimiter)
    entries = (
        Row(path, f"line {at}", {columns.main[0]: line}, bare=True)
        for at, line in lines()
        if line.strip('":').casefold() not in columns.main + columns.doubtful * (at == start)
    )
    return _at_most(limit, path, entries)


def _objects(path: Path, text: str, columns: Columns, limit: int) -> list[Row]:
    entries: Iterator[tuple[str, Any]]
    if (suffix := path.suffix.lower()) in (".jsonl", ".ndjson"):
        entries = ((f"line {at}", _json(path, line, at)) for at, line in _lines(text))
    else:
        data = _json(path, text) if suffix == ".json" else read_yaml(path, rows=limit)
        listed = enumerate(_list_in(path, data, columns), 1)
        entries = ((f"entry {at}", entry) for at, entry in listed if entry not in (None, ""))
    return [
        _of_object(path, place, entry)
        if isinstance(entry, dict)
        else Row(path, place, {columns.main[0]: entry}, bare=True)
        for place, entry in _at_most(limit, path, entries)
    ]


_READERS: dict[str, Callable[[Path, str, Columns, int], list[Row]]] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json", ".yaml", ".yml"), _objects),
    ".csv": partial(_table, delimiters=_DELIMITERS),
    ".tsv": partial(_table, delimiters="\t" + _DELIMITERS),
    ".txt": _plain,
    "": _plain,
}


def read_rows(path: Path, columns: Columns, *, limit: int) -> list[Row]:
    """The rows of a file, by its suffix. Reading stops as soon as there are more than `limit`."""
    if (reader := _READERS.get(path.suffix.lower())) is None:
        raise InputError(f"{path}: save it as .csv, .tsv, .jsonl, .json, .yaml or .txt.")
    text = read_unfenced(path)
    if not text.strip() or not (rows := reader(path, text, columns, limit)):
        raise InputError(f"{path} has no rows. Add some, or leave the file out.")
    return rows
