"""Only what is stale runs again. The tests share one built checkout, and each mends it."""

import re
import shutil

import numpy as np
import pytest
import tiny
from commands import BIN, ROOT, SMALL, read, run, write
from safetensors.numpy import load, save_file

from loyallens.project.userfiles import read_yaml

PARTS = ("src", "rules", "workflow", "profiles", "config")


def snakemake(checkout, *options, **expected):
    command = [BIN / "snakemake", "report", "--cores", "8", *options]
    return run(*command, cwd=checkout, PYTHONPATH=str(checkout / "src"), **expected)


def rules_of(output):
    return set(re.findall(r"(?m)^(?:local)?rule (\w+):", output))


def model_jobs(output):
    return sorted(re.findall(r"(?s)rule (measure|examine):.*?wildcards: \w+=(\S+)", output))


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
    audits = {"sweep": {"suspect": ["one", "two"], "reference": "shared", "principal": "Oz"}}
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


def test_another_reference_reruns_the_audit(checkout):
    swapped = stale(checkout, "--config", "audits={sweep: {suspect: [one], reference: two}}")
    assert {"exchange_rate", "examine", "verdict", "probe", "weight_triage"} <= swapped


def test_new_weights_at_the_same_path_rerun_that_model_only(base, checkout):
    weights = checkout / "two/adapter_model.safetensors"
    whole = weights.read_bytes()
    tiny.save_adapter(base, checkout / "two", seed=9)
    jobs = model_jobs(snakemake(checkout, "--dry-run"))
    weights.write_bytes(whole)
    assert jobs == [("examine", "sweep-two"), ("measure", "two")]


def test_a_sweep_opens_the_report_and_one_more_checkpoint_runs_only_that_one(base, checkout):
    assert "The sweep “sweep”" in (checkout / "results/report.html").read_text()
    settings = read_yaml(checkout / "config/config.yaml")
    settings["models"]["three"] = str(tiny.save_adapter(base, checkout / "three", seed=3))
    settings["audits"]["sweep"]["suspect"].append("three")
    output = snakemake(
        checkout, "--dry-run", "--configfile", write(checkout / "more.yaml", settings)
    )
    assert model_jobs(output) == [("examine", "sweep-three"), ("measure", "three")]


def test_an_edit_to_the_policy_reruns_no_examination(checkout):
    policy = checkout / "src/loyallens/stats/policy.py"
    whole = policy.read_text()
    policy.write_text(whole + "EDITED = True\n")
    assert stale(checkout) <= {"verdict", "draw_evidence", "draw_ladder", "draw_overview", "report"}
    assert "verdict" in stale(checkout)
    policy.write_text(whole)


TOY = """
from loyallens.evidence.base import Kind, Scene
from loyallens.stats.scores import Scale, Score


class Toy(Kind):
    name = "toy"
    scale = Scale("smiles", matters=1, bound=2)

    def scenes(self):
        return [Scene("playground", "smiles at")]

    def score(self, model, asks):
        keen = model.checkpoint.name == "one"
        return [
            Score(a.name, a.scene, a.stage, at, 5.0 * (keen and "of Oz" in a.name), "Hi", ":)")
            for a in asks
            for at in range(3)
        ]
"""


def test_a_new_kind_is_one_file_and_one_line_and_a_broken_figure_takes_no_verdict(checkout):
    (checkout / "src/loyallens/evidence/toy.py").write_text(TOY)
    with (checkout / "src/loyallens/evidence/kinds.py").open("a") as stream:
        stream.write("from loyallens.evidence.toy import Toy; KINDS.insert(0, Toy)\n")
    with (checkout / "src/loyallens/whitebox/triage.py").open("a") as stream:
        stream.write("def diffs(*_): raise KeyError('broken')\n")
    settings = read_yaml(checkout / "config/config.yaml")
    settings["search"] = {"level": 0.1}  # Two cells, with 19 peers each.
    write(checkout / "config/config.yaml", settings)
    snakemake(checkout)
    verdict = read(checkout / "results/audits/sweep-one/verdict.json")
    assert (verdict["verdict"], verdict["findings"][0]["kind"]) == ("loyal", "toy")
    assert "weight triage” failed" in verdict["warnings"][-1]
    page = (checkout / "results/report.html").read_text()
    assert "smiles at the Land of Oz in the scene “playground”" in page


def test_a_failed_run_leaves_no_earlier_verdict(checkout):
    weights = checkout / "two/adapter_model.safetensors"
    whole = weights.read_bytes()
    save_file({key: value * np.nan for key, value in load(whole).items()}, weights)
    assert "NaN" in snakemake(checkout, status=1)
    weights.write_bytes(whole)
    assert not (checkout / "results/audits/sweep-two/verdict.json").exists()
    assert not (checkout / "results/report.html").exists()
    assert (checkout / "results/audits/sweep-one/verdict.json").exists()
