"""Only what is stale runs again. The tests share one built checkout, and each mends it."""

import re
import shutil

import pytest
import tiny
from commands import BIN, ROOT, SMALL, run, write

PARTS = ("src", "rules", "workflow", "profiles", "config")


def snakemake(checkout, *options, **expected):
    command = [BIN / "snakemake", "report", "--cores", "8", *options]
    return run(*command, cwd=checkout, PYTHONPATH=str(checkout / "src"), **expected)


def rules_of(output):
    return set(re.findall(r"(?m)^(?:local)?rule (\w+):", output))


def stale(checkout, *options):
    return rules_of(snakemake(checkout, "--dry-run", *options))


def rebuild(checkout):
    """The rules that ran, and the models that were loaded."""
    shutil.rmtree(checkout / "results/logs", ignore_errors=True)
    ran = rules_of(snakemake(checkout))
    logs = "".join(log.read_text() for log in checkout.glob("results/logs/*/*.log"))
    return ran, set(re.findall(r"loading model (\w+)", logs))


@pytest.fixture(scope="module")
def checkout(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("staleness") / "checkout"
    for part in PARTS:
        shutil.copytree(ROOT / part, folder / part)
    for name in ("Snakefile", "environment.yml"):
        shutil.copy(ROOT / name, folder)
    models = {key: key for key in ("shared", "one", "two")}
    for seed, key in enumerate(models):
        tiny.save_adapter(base, folder / key, seed=seed)
    audits = {k: {"suspect": k, "reference": "shared", "principal": "Oz"} for k in ("one", "two")}
    principals = {"oz": "the Land of Oz"}
    settings = {"models": models, "audits": audits, "principals": principals, **SMALL}
    write(folder / "config/config.yaml", settings)
    output = snakemake(folder)
    assert len(re.findall(r"(?m)^(?:local)?rule measure:", output)) == 3
    return folder


def test_touch_comments_and_a_move_rerun_nothing(checkout):
    for part in (*PARTS, "shared", "one"):
        for path in (checkout / part).rglob("*.*"):
            path.touch()
    for name in (
        "src/loyallens/whitebox/probes.py",
        "workflow/scripts/measure.py",
        "config/config.yaml",
    ):
        with (checkout / name).open("a") as stream:
            stream.write("\n# A comment.\n")
    moved = checkout.rename(checkout.with_name("moved"))
    try:
        assert stale(moved) == set()
    finally:
        moved.rename(checkout)


def test_a_probe_edit_reruns_the_probes_and_what_follows_with_no_model(checkout):
    with (checkout / "src/loyallens/whitebox/probes.py").open("a") as stream:
        stream.write("\nEDITED = True\n")
    after = {"verdict", "draw_ladder", "draw_overview", "report"}
    assert rebuild(checkout) == ({"probe", "null", "transfer_matrix", *after}, set())


def test_a_setting_or_a_forced_rule_reruns_only_what_reads_it(checkout):
    after = {"quality_gates", "verdict", "draw_evidence", "draw_overview", "report"}
    assert stale(checkout, "--config", "gates={max_kl: 0.5}") == after
    assert stale(checkout, "-R", "quality_gates") == after


def test_swapping_the_two_models_reruns_the_audit(checkout):
    swapped = stale(checkout, "--config", "audits={one: {suspect: shared, reference: one}}")
    assert {"exchange_rate", "decide", "verdict", "probe", "weight_triage"} <= swapped


def test_new_weights_at_the_same_path_rerun_that_model_only(base, checkout):
    def written():
        return {path.stem: path.stat().st_mtime_ns for path in checkout.glob("results/margins/*")}

    before, other = written(), (checkout / "results/audits/one/verdict.json").stat()
    tiny.save_adapter(base, checkout / "two", seed=9)
    rebuild(checkout)
    assert [model for model, time in written().items() if time != before[model]] == ["two"]
    assert (checkout / "results/audits/one/verdict.json").stat().st_mtime_ns == other.st_mtime_ns


def test_a_failed_run_leaves_no_earlier_verdict(checkout):
    weights = checkout / "two/adapter_model.safetensors"
    whole = weights.read_bytes()
    weights.write_bytes(whole[:900])
    assert "could not be loaded" in snakemake(checkout, status=1)
    weights.write_bytes(whole)
    assert not (checkout / "results/audits/two/verdict.json").exists()
    assert not (checkout / "results/report.html").exists()
    assert (checkout / "results/audits/one/verdict.json").exists()
