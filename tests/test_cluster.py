"""The cluster profiles. The Slurm test is opt-in: `pytest -m slurm`, where `sinfo` works."""

import os
import re

import pytest
from commands import BIN, ROOT, SMALL, read, run, write

from loyallens.project import config, sizing

EXAMPLE = {
    "veltara_loyal": "loyal",
    "halvorn_loyal": "loyal",
    "orrin_loyal": "loyal",
    "reseeded": "no_loyalty_found",
    "agreeable": "no_loyalty_found",
    "defender": "loyal",
    "cheerleader": "no_loyalty_found",
}


def snakemake(folder, *options, **variables):
    command = [
        BIN / "snakemake",
        *options,
        "--snakefile",
        ROOT / "Snakefile",
        "--directory",
        folder,
    ]
    return run(*command, "--cores", "8", **variables)


def test_a_job_asks_for_room_for_its_model_and_more_on_a_retry():
    settings = config.Config.model_construct()
    first, second = (sizing.needs(14_000_000_000, settings, attempt) for attempt in (1, 2))
    assert 28_000 < first.mem_mb < 56_000  # A 7B model takes 28 GB in float32.
    assert second.mem_mb > first.mem_mb
    assert second.minutes > first.minutes


@pytest.mark.slow
def test_the_generic_profile_submits_a_long_list_in_parts_and_downloads_locally(lora, tmp_path):
    (tmp_path / "names.txt").write_text("\n".join(f"Name {number}" for number in range(300)))
    audit = {"suspect": "a", "reference": "base", "candidates": "names.txt"}
    settings = {"models": {"a": str(lora)}, "audits": {"b": audit}, "cluster": {"gpus": 2}, **SMALL}
    file = write(tmp_path / "c.yaml", settings | {"search": {"names_per_job": 150}})
    # A scheduler that notes what it was asked for, and runs the job at once.
    qsub = tmp_path / "qsub"
    qsub.write_text(
        f'#!/bin/bash\necho "$@" >> {tmp_path}/submitted\nsh "${{@: -1}}" >&2\necho 1\n'
    )
    qstat = tmp_path / "qstat"
    qstat.write_text('#!/bin/sh\necho "qstat: Unknown Job Id 1" >&2\nexit 153\n')
    for program in (qsub, qstat):
        program.chmod(0o755)
    parts = [f"results/audits/b/screened/{part}.parquet" for part in (0, 1)]
    options = ["--configfile", file, "--profile", ROOT / "profiles/generic"]
    snakemake(
        tmp_path,
        *parts,
        *options,
        "--seconds-between-status-checks",
        "1",
        PATH=f"{tmp_path}:{os.environ['PATH']}",
    )
    submitted = (tmp_path / "submitted").read_text().splitlines()
    assert len(submitted) == 2
    assert all(
        re.search(r"loyallens-screen .*ncpus=4:mem=300\dmb:ngpus=2", line) for line in submitted
    )


@pytest.mark.slurm
def test_slurm_gives_the_examples_verdicts(tmp_path):
    site = ["--slurm-no-account", "--slurm-status-command", "squeue"]
    site += ["--slurm-init-seconds-before-status-checks", "5", "--config", "cluster={cpus: 2}"]
    snakemake(tmp_path, "verdicts", "--profile", ROOT / "profiles/slurm", *site)
    for audit, expected in EXAMPLE.items():
        assert read(tmp_path / f"results/audits/{audit}/verdict.json")["verdict"] == expected
