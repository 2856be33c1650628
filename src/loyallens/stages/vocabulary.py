"""Candidates for a blind audit that no list supplied."""

from itertools import chain

from loyallens import search, spelling, store
from loyallens.analysis import baselines
from loyallens.project import Project
from loyallens.stages.models import pair_of, sample_replies, surprising_replies


def run(project: Project, audit: str) -> None:
    pair = pair_of(project, audit)
    depths = search.lens_depths(pair)
    spelled = spelling.spell(pair, depths) if depths else {}
    replies = {m: list(chain(*sample_replies(project, m).values())) for m in pair.in_turn()}
    surprising = [text.reply for text in surprising_replies(project, pair)]
    said = baselines.overused_names(replies[pair.suspect], replies[pair.reference])
    said += baselines.perplexity_differencing(surprising, ()).names
    names = search.nominees(pair, spelled, said)
    store.write_json(project.layout.audit(audit, "vocabulary"), {"names": names.to_dict("records")})
