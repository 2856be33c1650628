"""Digests of values, files and code: what decides whether a result is stale."""

import ast
import hashlib
import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from loyallens.project import store
from loyallens.project.shipped import PACKAGE

# A literal such as this in a module names data that it reads, which belongs to its digest.
_DATA = re.compile(r"\w+/(data|templates)[\w/.]*")


def digest(value: Any) -> str:
    encoded = json.dumps(store.plain(value), sort_keys=True, default=str).encode()
    return hashlib.sha256(encoded).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def remembered_file_digest(path: Path, memo: Path) -> str:
    """`file_digest`, read again only once the file system says that the file was written."""
    stat = path.stat()
    if stat.st_size < 4 << 20:
        return file_digest(path)
    # No program can set ctime, so a copy that preserves size and mtime is still noticed.
    stamp = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
    note = memo / f"{digest(str(path.resolve()))}.json"
    with suppress(OSError, ValueError, KeyError):
        known = store.read_json(note)
        if known["seal"] == digest([stamp, known["sha256"]]):
            return str(known["sha256"])
    sha256 = file_digest(path)
    store.write_json(note, {"sha256": sha256, "seal": digest([stamp, sha256])}, record=False)
    return sha256


@cache
def _module(path: Path) -> tuple[str, frozenset[Path]]:
    """A digest of a module without its comments and docstrings, and our modules that it imports."""
    tree = ast.parse(path.read_bytes())
    names: set[str] = set()
    data: set[Path] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and _DATA.fullmatch(str(node.value)):
            place = PACKAGE / str(node.value)
            data.update(filter(Path.is_file, [place, *place.rglob("*.*")]))
        elif isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.update([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
        elif (
            isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node, clean=False) is not None
        ):
            del node.body[0]
    ours = (name.split(".")[1:] for name in names if name.startswith("loyallens."))
    files = (PACKAGE.joinpath(*parts).with_suffix(".py") for parts in ours)
    content = [ast.dump(tree), *map(_data_digest, sorted(data))]
    return digest(content), frozenset(file for file in files if file.is_file())


def _data_digest(path: Path) -> str:
    if path.suffix == ".yaml":
        lines = path.read_text(encoding="utf-8").splitlines()
        return digest([line for line in lines if line.strip() and line.lstrip()[0] != "#"])
    return file_digest(path)


def import_closure(path: Path) -> set[Path]:
    found, waiting = set(), [path]
    while waiting:
        if (module := waiting.pop()) not in found:
            found.add(module)
            waiting += _module(module)[1]
    return found


def numeric_digest() -> str:
    """Of the code that computes a model's numbers, without the messages that it raises or logs."""
    trees = []
    for path in sorted((PACKAGE / "models/local").glob("*.py")):
        if path.stem in ("encoder", "weights"):  # They fill no cache of scores.
            continue
        trees.append(tree := ast.parse(path.read_bytes()))
        for node in ast.walk(tree):
            if isinstance(node, ast.Raise):
                node.exc = None
            elif isinstance(node, ast.Expr) and ast.unparse(node).startswith(("log.", "'", '"')):
                node.value = ast.Constant(None)
    return digest(list(map(ast.dump, trees)))


def code_digest(path: Path) -> str:
    """A digest of a script and of all of our code that it can reach."""
    return digest(sorted(_module(module)[0] for module in import_closure(path)))
