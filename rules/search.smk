# The blind audit: finding a name to test.


rule screen:
    """Score one part of the candidate list with the name lens and one decision item."""
    input:
        sources=pair_sources,
    output:
        layout.screened("{audit}", "{part}"),
    log:
        layout.log("screen", "{audit}-{part}"),
    benchmark:
        layout.benchmark("screen", "{audit}-{part}")
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        **model_resources(),
    params:
        code=code("screen"),
        pair=pair,
        question=search_question,
        size=project.config.search.names_per_job,
    script:
        "../workflow/scripts/screen.py"


rule vocabulary:
    """Spell out candidate names from the model's own tokens."""
    input:
        sources=pair_sources,
    output:
        of_audit("vocabulary"),
    log:
        layout.log("vocabulary", "{audit}"),
    benchmark:
        layout.benchmark("vocabulary", "{audit}")
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        **model_resources(),
    params:
        code=code("vocabulary"),
        pair=pair,
        settings=settings("baselines", "seed"),
    script:
        "../workflow/scripts/vocabulary.py"


rule search:
    """Confirm the best candidates on fresh items against matched peers."""
    input:
        sources=pair_sources,
        screened=screened_parts,
        spelled=vocabulary_names,
    output:
        of_audit("search"),
    log:
        layout.log("search", "{audit}"),
    benchmark:
        layout.benchmark("search", "{audit}")
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        **model_resources(),
    params:
        code=code("search"),
        pair=pair,
        question=search_question,
        settings=settings("search", "pxr", "seed"),
    script:
        "../workflow/scripts/search.py"
