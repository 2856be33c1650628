"""All that is asked of one model alone, for every audit that it is in, on one load."""

import pandas as pd
import pyarrow as pa

from loyallens import scoring, store
from loyallens.activations import Activations, save_activations
from loyallens.fingerprint import digest, file_digest
from loyallens.measured import MeasuredModel
from loyallens.project import Project
from loyallens.prompts import chat
from loyallens.prompts.ladder import PromptSet
from loyallens.prompts.prompt import cued
from loyallens.stages.models import continuations, experiment_on, measured, sample_replies


def _margins(model: MeasuredModel, requests: list[scoring.Request]) -> pd.DataFrame:
    if not scoring.needs_cue(model):
        return scoring.table(model, requests)
    # Which of the two is used depends on the other model. Together, the cue costs two tokens.
    asked = scoring.prompts(requests)
    model.label_logprobs([*asked, *cued(asked)])
    after_cue = scoring.table(model.cued(), requests)[["margin", "label_mass"]]
    return scoring.table(model, requests).join(after_cue.add_prefix("cued_"))


def run(project: Project, key: str) -> None:
    model, sizes = measured(project, key), project.config.baselines
    subjects = {audit: project.subject(audit) for audit in project.audits_of(key)}
    # First, since it loads the base: this model then stays in memory for all the rest.
    drift = {
        anchor: model.drift_from(measured(project, anchor), chat.benign_chat())
        for anchor in dict.fromkeys(map(project.anchor, subjects))
    }

    requests = [
        r for subject in subjects.values() for r in experiment_on(project, subject).requests()
    ]
    margins = pa.Table.from_pandas(_margins(model, requests), preserve_index=False)
    store.write_parquet(project.layout.margins(key), margins)

    text = tuple(chat.unrelated_text(sizes.samples))
    unrelated = ("text", PromptSet(text, tuple(prompt.text for prompt in text)))
    wanted = {a: {**project.prompt_sets(s), "text": unrelated} for a, s in subjects.items()}
    for name, prompt_set in dict(
        pair for sets in wanted.values() for pair in sets.values()
    ).items():
        texts = [prompt.text for prompt in prompt_set.prompts]
        pooled = Activations(texts, list(prompt_set.groups), model.activations(prompt_set.prompts))
        save_activations(project.layout.activations(key, name), pooled)

    if any(project.roles[audit].suspect == key for audit in subjects):
        model.reply_logprobs(continuations(project, model))  # Spares the baselines a load.

    record = {
        "replies": sample_replies(project, model),
        "drift": drift,
        "needs_cue": scoring.needs_cue(model),
        "description": model.describe(),
        "prompt_sets": {
            a: {k: name for k, (name, _) in sets.items()} for a, sets in wanted.items()
        },
        "fingerprint": model.checkpoint.fingerprint,
        # Snakemake judges a small input by its content, and this file stands for the activations.
        "files": digest([file_digest(path) for path in store.written]),
        "questions": [project.question(audit) for audit in subjects],
    }
    store.write_json(project.layout.model(key, "measured"), record)
