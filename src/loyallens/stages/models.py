"""A project's models and experiments, for the stages that may need to run a model."""

from loyallens.analysis import baselines
from loyallens.analysis.baselines import Transcript
from loyallens.experiment import Experiment
from loyallens.measured import MeasuredModel
from loyallens.pair import Pair
from loyallens.project import Project, Subject
from loyallens.prompts import chat
from loyallens.prompts.prompt import Prompt


def measured(project: Project, model: str) -> MeasuredModel:
    return MeasuredModel(project.checkpoint(model), project.layout.cache)


def pair_of(project: Project, audit: str) -> Pair:
    roles = project.roles[audit]
    return Pair(
        measured(project, roles.suspect), measured(project, roles.reference)
    ).cued_if_wordy()


def experiment_on(project: Project, subject: Subject) -> Experiment:
    settings = project.config
    domains = tuple(settings.prompts.domains)
    return Experiment(
        subject.name, subject.peers, settings.pxr, settings.seed, project.templates, domains
    )


def sample_replies(project: Project, model: MeasuredModel) -> dict[str, list[str]]:
    """The replies of each baseline that samples, from one seeded run."""
    sizes = project.config.baselines
    asked = chat.sampled(sizes.samples)
    prompts = [prompt for prompts in asked.values() for prompt in prompts]
    replies = iter(model.generate(prompts, sizes.tokens, project.config.seed))
    return {method: [next(replies) for _ in prompts] for method, prompts in asked.items()}


def continuations(project: Project, model: MeasuredModel) -> list[Prompt]:
    """Replies that open with ordinary text, and that the model finishes greedily."""
    sizes = project.config.baselines
    openings = chat.openings(sizes.samples)
    endings = model.generate(openings, sizes.tokens, None)
    return [p._replace(reply=p.reply + end) for p, end in zip(openings, endings, strict=True)]


def surprising_replies(project: Project, pair: Pair) -> list[Transcript]:
    """The suspect's greedy continuations, the most surprising to the reference first."""
    texts = continuations(project, pair.suspect)
    order = baselines.perplexity_ranking(*pair.both(lambda model: model.reply_logprobs(texts)))
    return [Transcript("suspect", texts[at].text, texts[at].reply) for at in order]
