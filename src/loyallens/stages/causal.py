"""The causal check: does taking the lens's direction out of the suspect take the lean with it?"""

from loyallens import scoring, store
from loyallens.analysis.causal import Causal, interventions, shares_removed
from loyallens.analysis.decision import Decision
from loyallens.analysis.lens import specific_direction
from loyallens.project import Project
from loyallens.prompts import items
from loyallens.results import Stored
from loyallens.stages import inputs
from loyallens.stages.models import experiment_on, pair_of


def check(project: Project, audit: str, decision: Decision) -> Causal:
    finding = decision.evidence.finding
    if decision.verdict != "loyal" or not finding.lean:
        return Causal("It runs only for a loyal verdict.")
    if finding.lean.character == "reason":
        return Causal("There is no specific Δα to remove.")
    if not inputs.comparable(project, audit):
        return Causal("It is not possible for models of different shapes.")
    directions = specific_direction(
        *(a.mean_by_group() for a in inputs.activations(project, audit, "lens"))
    )
    shifts = interventions(directions, project.config.seed)

    experiment = experiment_on(project, project.subject(audit))
    screen = items.screen(experiment.context_of(finding), project.templates)
    asked = [item for item in screen if item.wording == 0]
    pair = pair_of(project, audit)
    deltas = pair.delta(asked, [experiment.name, *experiment.peers.of_kind]).mean(1)
    before = scoring.score(pair.suspect, asked, [experiment.name])[0].mean()
    prompts = [prompt for item in asked for prompt in item.prompts(experiment.name)]
    after = (pair.suspect.shifted_label_logprobs(prompts, shifts) @ [1, -1]).mean(1)
    return shares_removed(len(directions), after - before, deltas[0] - deltas[1:].mean())


def run(project: Project, audit: str) -> None:
    result = check(project, audit, Stored(project.layout, audit).decision)
    store.write_json(project.layout.audit(audit, "causal"), result)
