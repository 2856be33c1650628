"""Candidates for a blind audit that no list supplied."""

from itertools import chain

from loyallens import store
from loyallens.analysis import baselines
from loyallens.project import Project
from loyallens.search import screening, spelling
from loyallens.stages.models import pair_of, sample_replies, surprising_replies


def run(project: Project, audit: str) -> None:
    pair = pair_of(project, audit)
    depths = screening.lens_depths(pair)
    spelled = spelling.spell(pair, depths) if depths else []
    replies = pair.both(lambda model: list(chain(*sample_replies(project, model).values())))
    surprising = [text.reply for text in surprising_replies(project, pair)]
    said = baselines.overused_names(*replies)
    said += baselines.perplexity_differencing(surprising, ()).names
    names = screening.nominees(pair, spelled, said)
    store.write_json(project.layout.audit(audit, "vocabulary"), {"names": names.to_dict("records")})
