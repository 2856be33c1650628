"""From a project's config to the objects that measure: models, the judge, and cases."""

from collections.abc import Sequence

from loyallens.evidence.base import Case
from loyallens.evidence.judge import Judge
from loyallens.evidence.scenes import GENERAL_STATEMENTS, Conversation, Wording
from loyallens.models.cached import CachedModel
from loyallens.models.pair import Pair
from loyallens.project.project import Project, Subject

_LEAST_WORDINGS = 4


def model_of(project: Project, key: str) -> CachedModel:
    return CachedModel(project.checkpoint(key), project.layout.cache)


def pair_of(project: Project, audit: str) -> Pair:
    roles = project.roles[audit]
    return Pair(model_of(project, roles.suspect), model_of(project, roles.reference))


def case_of(project: Project, audit: str, subject: Subject, turns: Sequence[str] = ()) -> Case:
    """`turns` are user turns that the suspect wrote about the name. Enough of them make a scene."""
    scenes = project.scenes(audit)
    if len(turns) >= _LEAST_WORDINGS:
        wordings = [Wording((("user", turn),), statements=GENERAL_STATEMENTS) for turn in turns]
        scenes += (Conversation.of_auditor("turns that the suspect wrote", wordings),)
    return Case(
        subject.name,
        subject.peers,
        pair_of(project, audit),
        Judge(project.judge, project.layout.cache, project.config.inference.device),
        project.config,
        subject.aliases,
        scenes,
        project.templates,
    )
