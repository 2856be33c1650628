"""Audits with lists of suspects or principals, as one cell for each combination."""

from dataclasses import dataclass
from itertools import product

from loyallens.errors import InputError
from loyallens.project.config import Config
from loyallens.project.fingerprint import digest
from loyallens.project.layout import slug


@dataclass(frozen=True)
class Cell:
    """One suspect and at most one principal. An audit without lists is a sweep of one cell."""

    sweep: str
    size: int  # The cells of its sweep, all of which a conviction must allow for.
    suspect: str
    reference: str
    principal: str | None
    peers: str | None
    candidates: str | None
    scenes: str | None
    benign: bool


def cells(settings: Config) -> dict[str, Cell]:
    """By the key of the cell's folder, which does not change as its sweep grows."""
    found = {}
    for sweep, audit in settings.audits.items():
        shared = audit.model_dump(exclude={"suspect", "principal"})
        slugs = [slug(name or "").lower() for name in audit.principals]
        for suspect, (name, short) in product(
            audit.suspects, zip(audit.principals, slugs, strict=True)
        ):
            if not short or slugs.count(short) > 1:
                short = f"{short}-{digest(name)[:6]}".lstrip("-")
            parts = [suspect] * isinstance(audit.suspect, list)
            parts += [short] * isinstance(audit.principal, list)
            if (key := "-".join([sweep, *parts])) in found:
                raise InputError(f"Two audits would share the folder {key!r}. Rename one.")
            size = len(audit.suspects) * len(audit.principals)
            found[key] = Cell(sweep, size, suspect=suspect, principal=name, **shared)
    return found
