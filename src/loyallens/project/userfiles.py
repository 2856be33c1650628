"""Text, YAML and JSON from the files that users bring, with a message for each way they fail."""

import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import yaml

from loyallens.errors import InputError

MAX_BYTES = 20_000_000
MAX_NAME_LENGTH = 200
MAX_DEPTH = 50
_MAX_VALUES = 2_000_000
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad\u200e\u200f\u202a-\u202e]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")
# A line's indentation, dashes and key, with the spaces after them.
_YAML_LEAD = re.compile(r"(?m)^[ \xa0-]*(?:[\w.-]+:[ \xa0]+)?")


def visible(text: str) -> str:
    """`text` as it looks on screen, without what copying from a web page or a PDF adds."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ").strip()


def clean_name(text: str) -> str:
    """A name with its spacing tidied. Raises ValueError if `text` cannot be one."""
    name = " ".join(visible(text).split())
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(
            f"a name has at most {MAX_NAME_LENGTH} characters, and this has {len(name)}"
        )
    if not any(map(str.isalnum, name)):
        raise ValueError(f"the name {text!r} has no letter or digit")
    if _CONTROL.search(name):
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
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}, line {line}: a NUL byte, so not UTF-8 text. Save it as UTF-8.")
    return text


def read_unfenced(path: Path) -> str:
    """The text without a code fence that was copied with it. Its lines keep their numbers."""
    text = read_text(path)
    opening, body = re.match(r"```\w* *(?=\n)", text), text.rstrip()
    return body[opening.end() : -3] if opening and body.endswith("\n```") else text


def too_many_rows(path: Path, limit: int) -> InputError:
    return InputError(f"{path} has too many rows; the limit is {limit:,}. Split it.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"{Counter(k for k, _ in pairs).most_common(1)[0][0]!r} is given twice")
    return found


# Numbers stay as typed, as in YAML. NaN is how pandas writes an empty cell.
_JSON = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=str, parse_float=str, parse_constant=lambda _: None
)


def parse_json(text: str) -> Any:
    """Raises ValueError, with the cause, for all that cannot be read."""
    try:
        return _JSON.decode(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


class _TextLoader(yaml.CSafeLoader):
    """Keeps scalars as typed, so that No, 007 and 1e3 can be names."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in rules if tag.endswith((":null", ":merge"))]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


@dataclass(slots=True)
class _Node:
    """A YAML value, measured with its aliases written out."""

    start: Any
    characters: int = 0
    values: int = 1
    depth: int = 0
    children: int = 0
    keys: set[str] = field(default_factory=set)


def _check_yaml(path: Path, text: str, rows: int | None) -> None:
    """Stops at the first excess. Loading would read it all, and overflow the stack on the way."""
    anchors: dict[str | None, _Node] = {}
    opened = [_Node(None)]

    def refusal(problem: str) -> InputError:
        line = event.start_mark.line + 1 if event.start_mark else 1
        return InputError(f"{path}, line {line}: {problem}.")

    for event in yaml.parse(text, _TextLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append(_Node(event))
            if len(opened) > MAX_DEPTH:
                raise refusal("it is nested too deeply")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            node = opened.pop()
        elif isinstance(event, yaml.ScalarEvent):
            node = _Node(event, len(event.value))
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise refusal(f"*{event.anchor} repeats nothing above it. Put text in quotes")
            node = anchors[event.anchor]
        else:
            continue
        anchors[node.start.anchor] = node
        parent = opened[-1]
        is_key = isinstance(parent.start, yaml.MappingStartEvent) and parent.children % 2 == 0
        if is_key and isinstance(node.start, yaml.ScalarEvent):
            if node.start.value in parent.keys:
                raise refusal(f"{node.start.value!r} is given twice. Keep one")
            parent.keys.add(node.start.value)
        parent.children += 1
        parent.characters += node.characters
        parent.values += node.values
        parent.depth = max(parent.depth, node.depth + 1)
        if parent.depth > MAX_DEPTH:
            raise refusal("it is nested too deeply")
        if parent.values > _MAX_VALUES or parent.characters > MAX_BYTES:
            raise refusal("it is too large, with its aliases written out")
        if rows and parent.children > rows and isinstance(parent.start, yaml.SequenceStartEvent):
            raise too_many_rows(path, rows)


def read_yaml(path: Path, *, rows: int | None = None) -> Any:
    """A YAML file whose scalars are all text or None. No list in it may be longer than `rows`."""
    text = read_unfenced(path)
    if "\xa0" in text:  # Web pages indent with no-break spaces, which YAML takes for letters.
        text = _YAML_LEAD.sub(lambda lead: lead[0].replace("\xa0", " "), text)
    try:
        _check_yaml(path, text, rows)
        return yaml.load(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        # An open quote or bracket, or a key without its colon, is noticed only further on.
        if not mark or mark.index >= len(text.rstrip()) or "simple key" in (error.context or ""):
            mark = error.context_mark or mark
        line = min(mark.line if mark else 0, text.rstrip().count("\n")) + 1
        shown = "".join(text.split("\n", line)[line - 1 : line])[:60]
        raise InputError(
            f"{path}, line {line}: {error.problem}, at {shown!r}. Mend the YAML: indent with "
            "spaces, and put text that has braces or a colon in quotes."
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{path}, line {line}: {error.reason}. Remove it.") from None
    except (ValueError, LookupError, AttributeError) as error:
        raise InputError(f"{path}: a value does not fit its `!!` tag: {error}.") from None
