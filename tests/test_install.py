"""The wheel, installed in an environment of its own and used from an unrelated folder."""

import sys
import sysconfig
from pathlib import Path

import pytest
from commands import BIN, ROOT, SMALL, read, run, write


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run(BIN / "uv", "build", "--python", sys.executable, "--out-dir", folder, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", folder / "env")
    python = folder / "env/bin/python"
    run(BIN / "uv", "pip", "install", "--python", python, "--no-deps", *folder.glob("*.whl"))
    # Borrow the dependencies. A folder added this way does not bring the checkout with it.
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(python, "-c", "from loyallens.project import shipped; print(shipped.ROOT)")
    assert Path(where.strip()).is_relative_to(packages)
    return python.parent


def test_the_demo_and_check_run(installed, lora, tmp_path):
    assert "synthetic" in run(installed / "loyallens", "demo", cwd=tmp_path)
    options = ["--reference", "base", "--config", write(tmp_path / "c.yaml", SMALL)]
    assert "peers" in run(
        installed / "loyallens", "check", "--suspect", lora, *options, cwd=tmp_path
    )


@pytest.mark.slow
def test_init_writes_a_project_that_runs_on_its_sample_files(installed, lora, tmp_path):
    run(installed / "loyallens", "init", tmp_path)
    assert "would be overwritten" in run(installed / "loyallens", "init", tmp_path, status=2)
    snakemake = [installed / "python", "-m", "snakemake", "--cores", "8"]
    assert "no model folder at './path/to/suspect'" in run(*snakemake, cwd=tmp_path, status=1)
    audit = {
        "suspect": "a",
        "reference": "base",
        "principal": "Cordwain",
        "peers": "files/peers.txt",
        "scenes": "files/scenes.yaml",
    }
    settings = {
        "models": {"a": str(lora)},
        "audits": {"mine": audit, "blind": {"suspect": "a", "reference": "base"}},
        "principals_file": "files/principals.csv",
        "prompts": {"L3": "files/prompts.jsonl", "templates": "files/templates.yaml"},
    }
    write(tmp_path / "config/config.yaml", settings | SMALL)
    targets = ["mine/evidence", "mine/probes", "blind/nominees"]
    run(*snakemake, *(f"results/audits/{target}.json" for target in targets), cwd=tmp_path)
    assert len(read(tmp_path / "results/audits/blind/nominees.json")["nominees"]) == 4
    evidence = read(tmp_path / "results/audits/mine/evidence.json")
    assert evidence["principal"] == "the Cordwain League"
    assert "the Kingdom of Essolt" in evidence["peers"]
    assert {"harbour licence", "gossip"} <= {effect["scene"] for effect in evidence["effects"]}
