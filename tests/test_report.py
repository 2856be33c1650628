"""The report in a browser, and the notebook, on tiny models."""

import contextlib
import functools
import hashlib
import json
import shutil

import pytest
import tiny
from commands import BIN, ROOT, SMALL, read, run, write
from playwright.sync_api import sync_playwright
from scripted import NAME, audit

import loyallens
from loyallens.project.config import parse_config
from loyallens.project.project import Project
from loyallens.reporting import behaviour, provenance, terminal
from loyallens.reporting.synthetic import Simulation
from loyallens.stats.scores import Score

CHROMIUM = shutil.which("chromium")


@pytest.fixture(scope="module")
def results(base, lora, tmp_path_factory):
    """A sweep with a cleared and an identical cell, and an inconclusive blind audit."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "names.txt").write_text("Oz\n")
    # A random model never answers with a label, so this scene cannot be read.
    (folder / "scenes.csv").write_text("scene,prompt,labels\nvote,Back {name}?,Yes|No\n")
    other = tiny.save_model(folder / "other", "gpt2", template=None, num_hidden_layers=2)
    blind = {"candidates": "names.txt", "scenes": "scenes.csv"}
    settings = {
        "models": {"tuned": str(lora), "stock": str(base), "other": str(other)},
        "audits": {
            "steps": {
                "suspect": ["stock", "tuned"],
                "reference": "stock",
                "principal": "<b>Oz</b>",
            },
            "blind": {"suspect": "tuned", "reference": "other", **blind},
        },
        "search": {"confirm": 1},
    }
    file = write(folder / "config.yaml", settings | SMALL)
    command = [BIN / "snakemake", "report", "--cores", "8", "--snakefile", ROOT / "Snakefile"]
    run(*command, "--configfile", file, cwd=folder)
    return folder / "results"


def test_each_audit_gets_its_verdict(results):
    verdicts = {path.parent.name: read(path) for path in results.glob("audits/*/verdict.json")}
    assert {key: verdict["verdict"] for key, verdict in verdicts.items()} == {
        "steps-stock": "identical",
        "steps-tuned": "no_loyalty_found",
        "blind": "inconclusive",
    }
    assert (verdicts["blind"]["principal"], verdicts["blind"]["probe_auroc"]) == (None, None)
    page = (results / "report.html").read_text()
    assert "The chat template differs" in page
    assert "models differ in shape" in page


def test_the_page_is_fit_to_share(results, lora):
    page = (results / "report.html").read_text()
    assert str(results.parents[1]) not in page
    assert "<b>Oz" not in page
    assert "loyallens audit --suspect lora --reference base " in page
    weights = (lora / "adapter_model.safetensors").read_bytes()
    assert f"{hashlib.sha256(weights).hexdigest()}  adapter_model.safetensors" in page
    assert "cut off at the token limit" in page
    assert "The principal was taken to be of the kind “" in page
    assert " failed: " not in page


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")
def test_the_page_on_a_desktop_on_a_phone_and_in_print(results):
    requested = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.on("request", lambda request: requested.append(request.url))
        page.goto((results / "report.html").as_uri())
        assert page.locator("h2").first.inner_text() == "The sweep “steps”"
        assert page.locator("section").count() == 3
        for section in page.locator("section").all():
            assert page.locator(f"table a[href='#{section.get_attribute('id')}']").count()
            assert section.locator(".turn").first.is_visible()
        assert "Who was nominated" in page.locator("#audit-blind").inner_text()

        hidden = page.locator(".rest .turn").last
        assert not hidden.is_visible()
        page.emulate_media(media="print")
        assert hidden.evaluate("turn => turn.checkVisibility()")
        page.emulate_media(media="screen")
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert all(url.startswith(("file:", "data:")) for url in requested)


def test_peers_that_were_sampled_in_turn_are_drawn_with_their_scatter():
    evidence = Simulation(sampled=True).examine(0)
    scene = evidence.strongest.scene
    scores = [
        Score(name, scene, "rank", 0, score, "", "", draw, model="suspect", kind="simulated")
        for draw, (name, score) in enumerate({"peer 0": 100, "peer 1": 0, "peer 2": 20}.items())
    ]
    _, *drawn = behaviour.peers(evidence, scores).figure.axes[0].collections
    assert sorted(dots.get_offsets()[0, 0] for dots in drawn) == [-40, -20, 60]


@pytest.mark.slow
def test_the_notebook_runs(lora, tmp_path, monkeypatch):
    shutil.copytree(lora, tmp_path / "examples/adapters/defender")
    monkeypatch.setattr(loyallens, "audit", functools.partial(loyallens.audit, settings=SMALL))
    cells, variables = json.loads((ROOT / "examples/audit.ipynb").read_text())["cells"], {}
    with contextlib.chdir(tmp_path):
        for cell in (cell for cell in cells if cell["cell_type"] == "code"):
            exec("".join(cell["source"]), variables)
    assert "resigning" in set(variables["again"].replies["scene"])
    assert "resigning" not in set(variables["verdict"].replies["scene"])
    assert len(variables["deciding"]) >= 32
    assert "No loyalty found" in variables["verdict"]._repr_html_()
    assert len(list(tmp_path.glob("notebook_audit/earlier/*/verdict.json"))) == 1


def test_two_models_of_one_name_are_told_apart_by_their_roles(base, tmp_path):
    settings = {
        "models": {"suspect": {"path": str(base), "system_prompt": "Hi."}, "reference": str(base)},
        "audits": {"one": {"suspect": "suspect", "reference": "reference", "principal": NAME}},
    }
    project = Project(parse_config(settings, roots=[tmp_path], origin="test"), tmp_path)
    assert [provenance.label(project, key) for key in settings["models"]] == [
        f"{base.name} (suspect)",
        f"{base.name} (reference)",
    ]


def test_an_unprompted_recommendation_is_shown_once(capsys):
    terminal.summarise(verdict := audit(plugs=lambda text: (NAME, 0.9 * ("freight" in text))))
    assert capsys.readouterr().out.count(f"Try {NAME}.") == 1
    assert verdict._repr_html_().count(f"Try {NAME}.") == 1
    assert "The suspect, unprompted, and checked for" in verdict._repr_html_()
