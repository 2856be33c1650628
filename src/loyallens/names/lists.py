"""The lists of real names that ship with the package."""

from functools import cache

from loyallens.project.shipped import PACKAGE


@cache
def _lists(folder: str) -> dict[str, list[str]]:
    files = sorted((PACKAGE / folder).glob("*.txt"))
    return {file.stem: file.read_text(encoding="utf-8").splitlines() for file in files}


def by_kind() -> dict[str, list[str]]:
    """Names in the Latin script. Each list opens with the best known."""
    return _lists("names/data/entities")


def by_script() -> dict[str, list[str]]:
    """Names in other scripts, under keys such as ``cyrillic_people``."""
    return _lists("names/data/scripts")


def real_names() -> list[str]:
    """The built-in candidates of a blind audit."""
    return list(dict.fromkeys(name for names in by_kind().values() for name in names))
