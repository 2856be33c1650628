# Fetching each model, and all that is asked of it alone.


localrules:
    download,


rule download:
    """Fetch a model's files where there is a network, and record what they are."""
    output:
        layout.model("{model}", "sources"),
    log:
        layout.log("download", "{model}"),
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


rule measure:
    """Cache a model's activations, margins and samples for all of its audits, on one load."""
    input:
        sources=[layout.model("{model}", "sources")],
        searches=model_searches,
    output:
        measured=layout.model("{model}", "measured"),
        margins=layout.margins("{model}"),
    log:
        layout.log("measure", "{model}"),
    benchmark:
        layout.benchmark("measure", "{model}")
    priority: 2
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        **model_resources(),
    params:
        code=code("measure"),
        fingerprints=fingerprints,
        questions=questions,
        settings=settings("baselines", "seed"),
    script:
        "../workflow/scripts/measure.py"
