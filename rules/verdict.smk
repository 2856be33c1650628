# From margins to the verdict.


localrules:
    exchange_rate,
    verdict,


rule exchange_rate:
    """Estimate α, β, γ and τ, and rank the principal among its peers."""
    input:
        measured=pair_measured,
        margins=pair_margins,
    output:
        of_audit("pxr"),
    log:
        layout.log("exchange_rate", "{audit}"),
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("exchange_rate"),
        pair=pair,
        settings=settings("pxr", "seed"),
    script:
        "../workflow/scripts/exchange_rate.py"


rule decide:
    """Follow up any lead from the scans, decide, and measure what else needs both models."""
    input:
        sources=pair_sources,
        pxr=of_audit("pxr"),
        margins=pair_margins,
        search=own_search,
    output:
        of_audit("decision"),
    log:
        layout.log("decide", "{audit}"),
    benchmark:
        layout.benchmark("decide", "{audit}")
    priority: 1
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        # It mostly imports and loads, on one processor, so cheap jobs may run beside it.
        **model_resources(processors=1),
    params:
        code=code("decide"),
        pair=pair,
        settings=settings("pxr", "seed"),
    script:
        "../workflow/scripts/decide.py"


rule verdict:
    """Write the verdict with its figures and its limits."""
    input:
        measured=pair_measured,
        decision=of_audit("decision"),
        probes=of_audit("probes"),
        gates=of_audit("gates"),
        triage=of_audit("triage"),
        search=own_search,
    output:
        report(of_audit("verdict"), category="Verdicts", labels={"audit": "{audit}"}),
    log:
        layout.log("verdict", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("verdict"),
        pair=pair,
    script:
        "../workflow/scripts/verdict.py"
