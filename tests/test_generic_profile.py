"""The generic profile's status command, against stand-ins for PBS."""

import os
import subprocess

import pytest
import yaml
from commands import BIN, ROOT, run

PROFILE = ROOT / "profiles" / "generic"
FINISHED = '[ "$1" = -x ] || { echo "qstat: 7.pbs Job has finished, use -x or -H" >&2; exit 35; }\n'
UNKNOWN = 'echo "qstat: Unknown Job Id 7.pbs" >&2; exit 153'


def install(folder, **scripts):
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)


def status(folder):
    """As the plugin calls it."""
    command = yaml.safe_load((PROFILE / "config.yaml").read_text())["cluster-generic-status-cmd"]
    return subprocess.run(
        f"{command} '7.pbs'", shell=True, env={"PATH": str(folder)}, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("qstat", "expected"),
    [
        ("echo '    job_state = Q'", "running"),
        ("echo 'qstat: cannot connect to server pbs' >&2; exit 255", "running"),
        (FINISHED + "printf '    job_state = F\\n    Exit_status = 0\\n'", "success"),
        (FINISHED + "printf '    job_state = F\\n    Exit_status = 271\\n'", "failed"),
        (FINISHED + "echo '    job_state = F'", "failed"),  # Deleted while it was queued.
        (UNKNOWN, "success"),
    ],
)
def test_each_answer_of_the_scheduler_is_one_that_the_plugin_knows(tmp_path, qstat, expected):
    install(tmp_path, qstat=qstat)
    done = status(tmp_path)
    assert (done.returncode, done.stdout) == (0, f"{expected}\n")


def test_a_scheduler_without_qstat_stops_the_run(tmp_path):
    done = status(tmp_path)
    assert done.returncode == 1
    assert "No qstat" in done.stderr


def test_a_killed_job_is_retried_whether_or_not_the_scheduler_remembers_it(tmp_path):
    (tmp_path / "Snakefile").write_text(
        'rule a:\n output: "done"\n resources: mem_mb=1, runtime=1\n shell: "touch done"\n'
    )
    # The first two jobs die without a word. Only the third writes the rule's output.
    install(
        tmp_path,
        qsub='echo >> jobs; n=$(wc -l < jobs); [ "$n" -lt 3 ] || touch done; echo $n',
        qstat=f'[ "$2" = 1 ] || {{ {UNKNOWN}; }}; echo "job_state = F Exit_status = 271"',
    )
    run(
        *(BIN / "snakemake", "--profile", PROFILE, "--scheduler", "greedy"),
        *("--latency-wait", "0", "--seconds-between-status-checks", "1"),
        cwd=tmp_path,
        PATH=f"{tmp_path}:{os.environ['PATH']}",
    )
    assert (tmp_path / "jobs").read_text().count("\n") == 3
