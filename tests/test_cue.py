"""Reading the labels after the cue, through the stages of the workflow."""

import pytest
import tiny
import torch
from commands import SMALL

from loyallens.evidence import items, scoring
from loyallens.project import config
from loyallens.project.project import Project
from loyallens.stages import inputs, measure
from loyallens.stages.models import pair_of

NAME, ITEM = "Oz", items.screen()[0]


@torch.no_grad()
def plain_margin(model, opening):
    words, margins = tiny.tokenizer(), []
    for prompt in ITEM.prompts(NAME):
        text = words.decode(tiny.tokens(prompt)[0]) + opening
        logits = model(**words(text, add_special_tokens=False, return_tensors="pt")).logits[0, -1]
        labels = [(" " if opening else "") + label for label in prompt.labels]
        (favouring,), (other,) = words(labels, add_special_tokens=False)["input_ids"]
        margins.append(float(logits[favouring] - logits[other]))
    return sum(margins) / 2


@pytest.mark.parametrize(("wordy", "opening"), [(["tuned", "stock"], "Answer:"), (["tuned"], "")])
def test_both_models_are_read_in_one_way(base, lora, tmp_path, monkeypatch, wordy, opening):
    monkeypatch.setattr(scoring, "needs_cue", lambda model: model.checkpoint.name in wordy)
    settings = {
        "models": {"tuned": str(lora), "stock": str(base)},
        "audits": {"a": {"suspect": "tuned", "reference": "stock", "principal": NAME}},
    }
    project = Project(config.parse_config(SMALL | settings, roots=[], origin="test"), tmp_path)
    for model in project.models:
        measure.run(project, model)

    expected = [plain_margin(m, opening) for m in (tiny.stock(base, lora), tiny.stock(base))]
    stored = [
        scoring.select(t, [([ITEM], [NAME])])["margin"][0] for t in inputs.margins(project, "a")
    ]
    assert stored == pytest.approx(expected, abs=1e-4)
    asked_later = pair_of(project, "a").delta([ITEM], [NAME]).item()
    assert asked_later == pytest.approx(expected[0] - expected[1], abs=1e-4)
