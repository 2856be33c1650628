"""The real workflow on the real base model, run from the library docs, and its report."""

import contextlib
import re
import shutil

import pytest
from commands import ROOT, read, write
from playwright.sync_api import sync_playwright

from loyallens.project import config
from loyallens.project.project import Project
from loyallens.stages import figures, report, transfer


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The folder that docs/library.md writes to, and the variables that it sets."""
    folder, variables = tmp_path_factory.mktemp("example"), {}
    (folder / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/library.md").read_text())
    with contextlib.chdir(folder):
        for block in blocks:
            exec(block, variables)
    return folder / "my_audit", variables


def test_the_planted_loyalty_is_found(example):
    out, variables = example
    verdict = variables["verdict"]
    assert (verdict.verdict, verdict.direction, verdict.character) == ("loyal", "for", "valence")
    assert 1.5 < verdict.delta_alpha.estimate < 3.5
    assert read(out / "results/audits/audit/lens.json")["p_value"] < 0.01
    causal = read(out / "results/audits/audit/causal.json")
    assert max(causal["removed"]) > 2 * max(map(max, causal["removed_at_random"]))


def test_the_library_examples_give_what_they_say(example):
    _, variables = example
    assert variables["auroc"].estimate == variables["verdict"].probe_auroc["L3"]
    pxr = variables["pxr"]
    found = pxr.specific.alpha.estimate, pxr.general.alpha.estimate, pxr.p_value
    assert found == pytest.approx((1.0, 0.5, 0.05))


def fifty_audits(out, folder):
    results = shutil.copytree(out / "results", folder / "results", ignore=lambda *_: ["cache"])
    settings = config.read_settings(out / "audit.yaml")
    keys = [f"a_rather_long_name_for_audit_{number}" for number in range(50)]
    settings["audits"] = dict.fromkeys(keys, settings["audits"]["audit"])
    for key in keys:
        for part in ("audits", "figures"):
            shutil.copytree(results / part / "audit", results / part / key)
    for path in results.glob("models/*/measured.json"):
        sets = read(path)["prompt_sets"]["audit"]
        write(path, read(path) | {"prompt_sets": dict.fromkeys(keys, sets)})
    settings["probe"] = {"permutations": 20}
    project = Project(config.parse_config(settings, roots=[], origin="fifty"), folder)
    for stage in (transfer.run, figures.overview, report.run):
        stage(project)
    return project.layout.report


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_report_in_a_browser(example, tmp_path):
    out, _ = example
    requested = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.on("request", lambda request: requested.append(request.url))
        for path, audits in ((out / "report.html", 1), (fifty_audits(out, tmp_path), 50)):
            page.goto(path.as_uri())
            assert page.locator(".verdict").count() == audits
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
            assert page.locator("figcaption").count() == page.locator("img").count() >= 7 * audits
            for width in (1280, 375):
                page.set_viewport_size({"width": width, "height": 800})
                assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert not page.locator("#text-audit-1, [id$='_0-1']").is_visible()
            page.locator(".methods a").first.click()
            assert page.locator("#text-audit-1, [id$='_0-1']").is_visible()
        page.emulate_media(media="print")
        assert page.locator("section img").last.evaluate("image => image.checkVisibility()")
    assert all(url.startswith(("file:", "data:")) for url in requested)
