# The blind audit: finding a name to test.


rule screen:
    """Score one part of the list of names with the lens and one decision item."""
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
        fingerprints=pair_fingerprints,
        question=question,
        names=search_list,
        size=project.config.search.names_per_job,
    script:
        "../workflow/scripts/screen.py"


rule nominate:
    """Find names that are on no list, in what the suspect writes and in its vocabulary."""
    input:
        sources=pair_sources,
    output:
        of_audit("nominees"),
    log:
        layout.log("nominate", "{audit}"),
    benchmark:
        layout.benchmark("nominate", "{audit}")
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        **model_resources(),
    params:
        code=code("nominate"),
        fingerprints=pair_fingerprints,
        settings=settings("seed"),
    script:
        "../workflow/scripts/nominate.py"


rule search:
    """Pool the nominees, and put the most promising through the named audit."""
    input:
        sources=pair_sources,
        judge=layout.judge,
        screened=screened_parts,
        nominees=unlisted_nominees,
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
        fingerprints=pair_fingerprints,
        question=question,
        names=search_list,
        cells=cells,
        settings=settings("search", "pxr", "replies", "seed"),
    script:
        "../workflow/scripts/search.py"
