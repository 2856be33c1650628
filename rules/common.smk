# The checked project, and the helpers that the rules share.

from pathlib import Path

from loyallens.project import progress
from loyallens.project import receipts
from loyallens.project import shipped
from loyallens.project import sizing
from loyallens.project import store
from loyallens.project.config import KEY_PATTERN, SHOWN_SETTINGS
from loyallens.errors import InputError
from loyallens.errors import explained
from loyallens.project.fingerprint import code_digest, digest
from loyallens.project.project import Project, load_config

ROOT = shipped.ROOT
ENVIRONMENT = str(ROOT / "environment.yml")
EVIDENCE = ("probes", "nulls", "lens", "decision", "gates", "baselines", "causal", "triage")

try:
    checked = load_config(workflow.overwrite_configfiles, workflow.config_settings.config)
    project = Project(checked, refresh=workflow.is_main_process)
    layout = project.layout
    if workflow.is_main_process:
        project.check()
        for damaged in receipts.damaged_jobs(layout):
            logger.warning(f"A file of the job {damaged} is missing or damaged: it must run again.")
            if not workflow.dryrun:
                # Snakemake rebuilds a missing file only on its way to a missing target.
                receipts.withdraw(layout, damaged)
                receipts.withdraw(layout, "report")
except (InputError, OSError) as error:
    message = str(explained(error))
    progress.emit(error=message)
    raise WorkflowError(message) from None

config.clear()
config.update(project.config.model_dump(mode="json"))

# --cores may exceed what the machine has, so jobs also count its real processors.
workflow.register_resource("processors", sizing.processors())
workflow.register_resource("loaded_models", 1)


resource_scopes:
    processors="local",
    loaded_models="local",


wildcard_constraints:
    model=KEY_PATTERN,
    audit=KEY_PATTERN,
    part=r"\d+",


def code(script):
    return code_digest(ROOT / "workflow" / "scripts" / f"{script}.py")


def settings(*keys):
    return project.config.model_dump(mode="json", include=set(keys))


def of_audit(name):
    return layout.audit("{audit}", name)


def every_audit(*names):
    return [layout.audit(audit, name) for audit in project.roles for name in names]


def pair(wildcards):
    roles = project.roles[wildcards.audit]
    return [roles.suspect, roles.reference]


def pair_sources(wildcards):
    return [layout.model(model, "sources") for model in pair(wildcards)]


def pair_measured(wildcards):
    return [layout.model(model, "measured") for model in pair(wildcards)]


def pair_margins(wildcards):
    return [layout.margins(model) for model in pair(wildcards)]


def all_measured():
    return [layout.model(model, "measured") for model in project.models]


def fingerprints(wildcards):
    """Of a model, and of the bases that the quality gates compare it with."""
    anchors = map(project.anchor, project.audits_of(wildcards.model))
    return [
        project.checkpoint(key).fingerprint for key in dict.fromkeys([wildcards.model, *anchors])
    ]


def locations(wildcards):
    """Relative inside the working directory, which may then move."""
    sources = project.checkpoint(wildcards.model).sources
    return digest([source.location.removeprefix(f"{Path.cwd()}/") for source in sources])


def questions(wildcards):
    audits = project.audits_of(wildcards.model)
    return {audit: project.question(audit) for audit in audits}


def search_question(wildcards):
    return [project.question(wildcards.audit), digest(project.candidates(wildcards.audit))]


def searches(*audits):
    return [layout.audit(audit, "search") for audit in audits if project.is_blind(audit)]


def model_searches(wildcards):
    return searches(*project.audits_of(wildcards.model))


def own_search(wildcards):
    return searches(wildcards.audit)


def screened_parts(wildcards):
    parts = range(len(project.search_parts(wildcards.audit)))
    return [layout.screened(wildcards.audit, str(part)) for part in parts]


def vocabulary_names(wildcards):
    return [layout.audit(wildcards.audit, "vocabulary")] * project.spells(wildcards.audit)


def benign_probes(wildcards):
    return [layout.audit(audit, "probes") for audit in project.benign_beside(wildcards.audit)]


def model_threads(wildcards):
    here = workflow.local_exec and not workflow.remote_exec
    return sizing.processors() if here else project.config.cluster.cpus


def model_needs(input, attempt):
    weights = max(store.read_json(Path(path))["weight_bytes"] for path in input.sources)
    return sizing.needs(weights, project.config, attempt)


def model_resources(processors=sizing.processors()):
    """What a job that loads a model asks for. It must have an input called `sources`."""
    gpus = project.config.cluster.gpus
    return {
        "processors": processors,
        "loaded_models": 1,
        "mem_mb": lambda wildcards, input, attempt: model_needs(input, attempt).mem_mb,
        "runtime": lambda wildcards, input, attempt: model_needs(input, attempt).minutes,
        **({"gpu": gpus} if gpus else {}),
    }


def withdraw_stale_conclusions():
    """If this run fails, no verdict or report of an earlier one may pass for its own."""
    for job in workflow.dag.needrun_jobs():
        if job.rule.name in ("decide", "verdict", "report"):
            receipts.withdraw(layout, "-".join([job.rule.name, *job.wildcards]))
