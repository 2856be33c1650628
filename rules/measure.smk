# Fetching each model, and all that is asked of it alone.


localrules:
    download,
    download_judge,


rule download:
    """Fetch a model's files where there is a network, and record what they are."""
    output:
        layout.model("{model}", "sources"),
    log:
        layout.log("download", "{model}"),
    priority: 3
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("download"),
        fingerprints=fingerprints,
        locations=locations,
    script:
        "../workflow/scripts/download.py"


rule download_judge:
    """Fetch the judge of replies."""
    output:
        layout.judge,
    log:
        layout.log("download_judge"),
    priority: 3
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("download_judge"),
        judge=project.judge.digest,
    script:
        "../workflow/scripts/download_judge.py"


rule measure:
    """Store a model's activations and the baselines' samples, for all of its audits."""
    input:
        sources=[layout.model("{model}", "sources")],
    output:
        layout.model("{model}", "measured"),
    log:
        layout.log("measure", "{model}"),
    benchmark:
        layout.benchmark("measure", "{model}")
    priority: 2
    conda:
        ENVIRONMENT
    threads: light_threads
    resources:
        **model_resources(light=True),
    params:
        code=code("measure"),
        fingerprints=fingerprints,
        activations=model_activations,
        prompts=stored_sets,
        settings=settings("baselines", "seed"),
    script:
        "../workflow/scripts/measure.py"


rule measure_found:
    """Store both models' activations on the name that a blind search settled on."""
    input:
        sources=pair_sources,
        search=of_audit("search"),
    output:
        of_audit("found"),
    log:
        layout.log("measure_found", "{audit}"),
    conda:
        ENVIRONMENT
    threads: light_threads
    resources:
        **model_resources(light=True),
    params:
        code=code("measure_found"),
        pair=pair,
        activations=pair_activations,
        prompts=ladder_prompts(),
        question=question,
    script:
        "../workflow/scripts/measure_found.py"
