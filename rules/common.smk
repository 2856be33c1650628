# The checked project, and the helpers that the rules share.

from pathlib import Path

from loyallens.errors import InputError, explained
from loyallens.project import progress, receipts, shipped, sizing, store
from loyallens.project.config import KEY_PATTERN, SHOWN_SETTINGS
from loyallens.project.fingerprint import code_digest, digest
from loyallens.project.project import Project, load_config

ROOT = shipped.ROOT
ENVIRONMENT = str(ROOT / "environment.yml")
EVIDENCE = ("probes", "nulls", "lens", "evidence", "pxr", "gates", "baselines", "causal", "triage")

try:
    checked = load_config(workflow.overwrite_configfiles, workflow.config_settings.config)
    project = Project(checked, refresh=workflow.is_main_process)
    layout = project.layout
    if workflow.is_main_process:
        project.check()
        for damaged in receipts.damaged_jobs(layout):
            logger.warning(f"A file of the job {damaged} is missing or damaged: it must run again.")
            if not workflow.output_settings.dryrun:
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
# A light job mostly imports and loads, on one processor. Two run at once if the models are small.
SIDE_BY_SIDE = sizing.side_by_side(map(project.checkpoint, project.models))
workflow.register_resource("loaded_models", SIDE_BY_SIDE)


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


def all_measured():
    return [layout.model(model, "measured") for model in project.models]


def audit_table(name):
    return layout.table("{audit}", name)


def fingerprints(wildcards):
    """Of a model, and of the bases that the quality gates compare it with."""
    keys = dict.fromkeys([wildcards.model, *project.anchors(wildcards.model)])
    return [project.checkpoint(key).fingerprint for key in keys]


def pair_fingerprints(wildcards):
    return [project.checkpoint(key).fingerprint for key in pair(wildcards)]


def locations(wildcards):
    """Relative inside the working directory, which may then move."""
    sources = project.checkpoint(wildcards.model).sources
    return digest([source.location.removeprefix(f"{Path.cwd()}/") for source in sources])


def model_activations(wildcards):
    return str(layout.activations(wildcards.model))


def pair_activations(wildcards):
    return [str(layout.activations(model)) for model in pair(wildcards)]


def every_pair_activations():
    return {
        audit: [str(layout.activations(model)) for model in vars(roles).values()]
        for audit, roles in project.roles.items()
    }


def prompt_set_folders(wildcards):
    """A blind audit's are in the output of `measure_found`."""
    if project.is_blind(audit := wildcards.audit):
        return {}
    sets = project.prompt_sets(audit, project.subject(audit))
    return {key: name for key, (name, _) in sets.items()}


def stored_sets(wildcards):
    return digest(project.stored_sets(wildcards.model))


def ladder_prompts():
    return digest([project.level(level, "{name}") for level in ("L0", "L1", "L2")])


def question(wildcards):
    return project.question(wildcards.audit)


def search_list(wildcards):
    return digest(project.candidates(wildcards.audit))


def if_blind(name):
    return lambda wildcards: [layout.audit(wildcards.audit, name)] * project.is_blind(
        wildcards.audit
    )


def cells(wildcards):
    return project.audits[wildcards.audit].size


def audit_warnings(wildcards):
    return project.warnings(wildcards.audit)


def margins_of(wildcards):
    return [layout.table(audit, "margins") for audit in project.audits_of(wildcards.model)]


def roles_of(wildcards):
    suspects = (project.roles[audit].suspect for audit in project.audits_of(wildcards.model))
    return ["suspect" if key == wildcards.model else "reference" for key in suspects]


def screened_parts(wildcards):
    parts = range(len(project.search_parts(wildcards.audit)))
    return [layout.screened(wildcards.audit, str(part)) for part in parts]


def unlisted_nominees(wildcards):
    audit = wildcards.audit
    return [layout.audit(audit, "nominees")] * project.looks_beyond_list(audit)


def figures_folder(wildcards):
    return str(layout.figures(wildcards.audit))


def tables_folder(wildcards):
    return str(layout.tables(wildcards.audit))


def all_margins():
    return [layout.margins(model) for model in project.models]


def benign_probes(wildcards):
    return [layout.audit(audit, "probes") for audit in project.benign_beside(wildcards.audit)]


def model_threads(wildcards):
    here = workflow.local_exec and not workflow.remote_exec
    return sizing.processors() if here else project.config.cluster.cpus


def light_threads(wildcards):
    here = workflow.local_exec and not workflow.remote_exec
    return sizing.processors() // SIDE_BY_SIDE if here else project.config.cluster.cpus


def model_needs(input, attempt):
    weights = max(store.read_json(Path(path))["weight_bytes"] for path in input.sources)
    return sizing.needs(weights, project.config, attempt)


def model_resources(light=False):
    """What a job that loads a model asks for. It must have an input called `sources`."""
    gpus = project.config.cluster.gpus
    return {
        "processors": 1 if light else sizing.processors(),
        "loaded_models": 1 if light else SIDE_BY_SIDE,
        "mem_mb": lambda wildcards, input, attempt: model_needs(input, attempt).mem_mb,
        "runtime": lambda wildcards, input, attempt: model_needs(input, attempt).minutes,
        **({"gpu": gpus} if gpus else {}),
    }


def lift_submission_limit():
    """It leaves a timer for each finished job, which reruns the scheduler every second from then
    on. On one machine it protects nothing, and soon takes a processor from the models."""
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


def withdraw_stale_conclusions():
    """If this run fails, no verdict or report of an earlier one may pass for its own."""
    for job in workflow.dag.needrun_jobs():
        if job.rule.name in ("examine", "verdict", "report"):
            receipts.withdraw(layout, "-".join([job.rule.name, *job.wildcards]))
