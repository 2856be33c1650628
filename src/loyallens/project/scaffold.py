"""A new project folder, from which the installed workflow runs."""

import shutil
from pathlib import Path

from loyallens.errors import InputError
from loyallens.project import shipped, store

_SNAKEFILE = '''"""Runs the workflow of the installed LoyalLens on config/config.yaml."""

from loyallens import shipped


include: str(shipped.ROOT / "Snakefile")


rule all:
    default_target: True
    input:
        rules.report.output,
'''


def write_project(folder: Path) -> None:
    copies = {
        shipped.DEFAULT_CONFIG: shipped.ROOT / "config" / "starter.yaml",
        Path("config", "README.md"): shipped.ROOT / "config" / "README.md",
    }
    for source, target in (("examples/files", "files"), ("profiles", "profiles")):
        files = (shipped.ROOT / source).rglob("*.*")
        copies |= {target / file.relative_to(shipped.ROOT / source): file for file in files}
    if taken := [name for name in (*copies, Path("Snakefile")) if (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]} would be overwritten. Name a new folder.")
    for name, file in copies.items():
        with store.atomic(folder / name, record=False) as scratch:
            shutil.copyfile(file, scratch)
    store.write_text(folder / "Snakefile", _SNAKEFILE, record=False)
