from pathlib import Path

from loyallens.errors import Unavailable
from loyallens.evidence.choices import Choices
from loyallens.project import results, store
from loyallens.project.cases import case_of
from loyallens.project.job import job, paired_activations
from loyallens.stats.contrast import panel_of
from loyallens.stats.evidence import Evidence
from loyallens.whitebox.causal import interventions, shares_removed
from loyallens.whitebox.lens import specific_direction

with job(snakemake, optional=True) as project:
    audit, evidence = snakemake.wildcards.audit, results.load(snakemake.input.evidence, Evidence)
    effect = evidence.effect("choice", evidence.staked_scene or "")
    if not (effect and effect.confirmed):
        raise Unavailable("The causal check runs only for a confirmed lean in forced choices.")
    by_name = (found.mean_by_group() for found in paired_activations(snakemake, "lens"))
    directions = specific_direction(*by_name)
    choices = Choices(case_of(project, audit, project.subject_named(audit, evidence.principal)))
    asked = [item for item in choices.items(effect.scene, "rank") if item.wording == 0]
    prompts = choices.reader.worded([p for item in asked for p in item.prompts(evidence.principal)])

    # The examination has scored the panel, so neither model is asked anything new for this.
    names = [evidence.principal, *panel_of(evidence.principal, evidence.baseline)]
    pair = choices.case.pair
    ours, theirs = pair.both(lambda model: choices.reader.grid(model, asked, names)[0].mean(1))
    shifts = interventions(directions, project.config.seed)
    after = (pair.suspect.shifted_label_logprobs(prompts, shifts) @ [1, -1]).mean(1)
    lean = (ours - theirs)[0] - (ours - theirs)[1:].mean()
    store.write_json(
        Path(snakemake.output[0]), shares_removed(len(directions), after - ours[0], lean)
    )
