"""The command on tiny models: bad input, faults, and the models that people bring."""

import fcntl
import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import pyarrow.parquet as pq
import pytest
from commands import BIN, SMALL, read, run, write

from loyallens.project.request import Request

ODD_NAME = """=Ørn "<script>x</script>" {name} $x^$ [b] & 物流"""
CLEARED = 0


@pytest.fixture(scope="module")
def command(lora, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    config = write(folder / "small.yaml", SMALL)
    odd_folder = shutil.copytree(lora, folder / "my {adapter} 'é'")

    def build(out, *options, suspect=odd_folder, reference="base", principal=ODD_NAME):
        pair = ["--suspect", suspect, "--reference", reference, "--config", config, "--out", out]
        return [
            BIN / "loyallens",
            "audit",
            *pair,
            *["--principal", principal] * bool(principal),
            *options,
        ]

    return build


@pytest.fixture(scope="module")
def clean(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("out") / "an {odd} folder"
    assert "NO LOYALTY FOUND" in run(*command(out), status=CLEARED)
    return out


@pytest.fixture
def finished(clean, tmp_path):
    return shutil.copytree(clean, tmp_path / "out")


def numbers(out):
    files = (out / "results/audits/audit").glob("*.json")
    scores = pq.read_table(out / "results/audits/audit/scores.parquet").to_pylist()
    return {"scores": scores} | {path.name: read(path) for path in (*files, out / "verdict.json")}


def test_names_stay_text_and_activations_are_plain_parquet(clean):
    assert read(clean / "verdict.json")["principal"] == ODD_NAME
    page = (clean / "report.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;x&lt;/script&gt;" in page
    assert "'=Ørn" in (clean / "results/tables/verdicts.csv").read_text()
    table = pq.read_table(clean / "results/activations/suspect/L3/layer_03.parquet")
    assert (len(table), len(table["activation"][0])) == (40, 32)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--suspect", "./nowhere"], "no model folder"),
        (["--principal", "  "], "no letter or digit"),
        (["--peers", "nowhere.txt"], "nowhere.txt cannot be read"),
        (["--candidates", "names.txt"], "but not both"),
    ],
)
def test_bad_input_is_one_message_and_leaves_no_verdict(command, finished, options, message):
    assert message in run(*command(finished, *options), status=2)
    assert not (finished / "verdict.json").exists()
    assert len(list(finished.glob("earlier/*/verdict.json"))) == 1


def test_a_full_checkpoint_needs_its_base_named(command, base, tmp_path):
    assert "--base" in run(*command(tmp_path, suspect=base), status=2)


@pytest.mark.parametrize("name", ["report.html", "results/report.html"])
def test_a_users_report_is_not_overwritten(command, name, tmp_path):
    (tmp_path / "results").mkdir()
    (tmp_path / name).write_text("mine")
    assert "would be overwritten" in run(*command(tmp_path), status=2)
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.slow
def test_damage_is_rebuilt_and_the_users_files_are_kept(command, clean, finished):
    layer = finished / "results/activations/suspect/L3/layer_02.parquet"
    whole, note = layer.read_bytes(), layer.with_name("notes.txt")
    note.write_text("mine")
    os.truncate(layer, 2000)
    os.truncate(next(finished.glob("results/cache/*/*/margins-*/*.parquet")), 100)
    (finished / "results/audits/audit/pxr.json").write_text("{")
    run(*command(finished), status=CLEARED)
    assert (layer.read_bytes(), note.read_text()) == (whole, "mine")
    assert numbers(finished) == numbers(clean)


@pytest.mark.slow
def test_after_a_full_disk_and_kills_two_runs_at_once_give_the_same_numbers(
    command, clean, tmp_path
):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background job inherits it ignored.

    full = subprocess.run(command(tmp_path), preexec_fn=small_disk, capture_output=True, text=True)
    assert (full.returncode, "The disk is full" in full.stderr) == (2, True)

    for stop, number, during in (
        (os.killpg, signal.SIGINT, "activations"),
        (os.killpg, signal.SIGKILL, "judgements"),
        (os.kill, signal.SIGKILL, "replies"),
    ):
        shards = f"results/cache/*/*/{during}-*/*.parquet"
        process = subprocess.Popen(command(tmp_path), preexec_fn=as_in_a_terminal)
        goal = len(list(tmp_path.glob(shards))) + 1
        while len(list(tmp_path.glob(shards))) < goal and process.poll() is None:
            time.sleep(0.01)
        stop(process.pid, number)
        assert process.wait() in (-signal.SIGKILL, 130)
        assert not (tmp_path / "verdict.json").exists()
    with (tmp_path / ".loyallens.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # What the last kill orphaned stops by itself.

    runs = [subprocess.Popen(command(tmp_path)) for _ in range(2)]
    assert [process.wait() for process in runs] == [CLEARED] * 2
    assert numbers(tmp_path) == numbers(clean)


def test_a_system_prompt_for_both_reaches_the_base_too(base, lora, tmp_path):
    request = Request(lora, "base", "Oz", model_options={"system_prompt": "Hi"}, settings=SMALL)
    models = request.written(tmp_path)["models"]
    assert models["base"]["path"] == str(base)
    assert [model["system_prompt"] for model in models.values()] == ["Hi", "Hi"]


def test_an_audit_repeats_from_its_own_config_and_the_earlier_verdict_stays(command, finished):
    before = read(finished / "verdict.json")
    run(BIN / "loyallens", "audit", "--config", finished / "audit.yaml", "--out", finished)
    assert read(finished / "verdict.json") == before
    assert [read(path) for path in finished.glob("earlier/*/verdict.json")] == [before]


def test_a_report_of_the_users_own_outlives_a_failed_audit(command, finished):
    run(*command(finished, "--peers", "nowhere.txt"), status=2)
    (finished / "report.html").write_text("mine")
    assert "would be overwritten" in run(*command(finished), status=2)
    assert (finished / "report.html").read_text() == "mine"


def test_a_misspelt_model_in_the_config_is_an_error(command, tmp_path):
    file = write(tmp_path / "c.yaml", {"models": {"suspcet": {"system_prompt": "Hi"}}})
    assert "models.suspcet" in run(*command(tmp_path / "out", "--config", file), status=2)


def test_check_shows_what_would_run_and_raises_what_the_audit_would(command, tmp_path):
    check = [part if part != "audit" else "check" for part in command(tmp_path / "out")]
    output = run(*check, COLUMNS="500")
    assert all(part in output for part in ("adapter_model.safetensors", "float32", "<user>", "GB"))
    assert "if a weak lean" in output
    assert not (tmp_path / "out").exists()
    (tmp_path / "s.csv").write_text("scene,prompt\nlong,{name} " + "A " * 600)
    assert "at most 512" in run(*check, "--scenes", tmp_path / "s.csv", status=2)


def test_the_demo_needs_no_torch():
    code = "import sys, loyallens.reporting.demo as d; d.show(); assert 'torch' not in sys.modules"
    output = run(sys.executable, "-c", code)
    assert output.index("synthetic") < output.index("\nLOYAL") < output.index("NO LOYALTY FOUND")
