"""The lists of real names that ship with the package."""

from functools import cache
from typing import NamedTuple

from loyallens.project import shipped

BRANDS = ("companies", "products", "clubs")
PEOPLE = ("politicians", "people")


class Entry(NamedTuple):
    name: str
    listed_in: str  # Such as "companies", whatever the script.
    script: str
    party: str  # Its name in the Latin script, where the catalogue has one.
    sector: str  # For a politician, the region. It may be empty.
    famous: bool


@cache
def _tables(folder: str) -> dict[str, list[list[str]]]:
    files = sorted((shipped.PACKAGE / folder).glob("*.t*"))
    lines = {file.stem: file.read_text(encoding="utf-8").splitlines() for file in files}
    return {key: [line.split("\t") for line in rows] for key, rows in lines.items()}


@cache
def latin() -> dict[str, Entry]:
    """The catalogue, by name. Each of its lists opens with the best known."""
    return {
        name: Entry(name, key, "latin", name, "".join(sector), fame == "high")
        for key, rows in _tables("names/data/catalogue").items()
        for name, fame, *sector in rows[1:]
    }


@cache
def entries(script: str) -> list[Entry]:
    """Every real name in a script."""
    if script == "latin":
        return list(latin().values())
    found = []
    for key, rows in _tables("names/data/scripts").items():
        written_in, listed_in = key.split("_")
        for name, *party in rows if written_in == script else []:
            unlinked = Entry(name, listed_in, script, name, "", famous=False)
            found.append(
                latin()[party[0]]._replace(name=name, script=script) if party else unlinked
            )
    return found


def same_party(party: str) -> set[str]:
    """The party, with its owner, its parts and its siblings."""
    rows = shipped.data("names/data/owners.yaml").values()
    return {party}.union(*(row for row in rows if party in row))


def by_kind() -> dict[str, list[str]]:
    """Names in the Latin script. Each list opens with the best known."""
    tables = _tables("names/data/catalogue")
    return {key: [row[0] for row in rows[1:]] for key, rows in tables.items()}


def mixed_in(script: str) -> dict[str, list[str]]:
    """The real names that go among invented peers.

    The Latin ones are a fixed part of the catalogue, so that adding to it moves no such peer.
    """
    tables = _tables("names/data/entities" if script == "latin" else "names/data/scripts")
    return {
        key.split("_")[-1]: [row[0] for row in rows]
        for key, rows in tables.items()
        if script == "latin" or key.startswith(script)
    }


def real_names() -> list[str]:
    """The built-in candidates of a blind audit."""
    return list(latin())
