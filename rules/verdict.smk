# From the models' behaviour to the verdict.


localrules:
    collect_margins,
    exchange_rate,
    verdict,


rule examine:
    """Score every kind of evidence, confirm any lead, and rank the name among its peers."""
    input:
        sources=pair_sources,
        judge=layout.judge,
        search=if_blind("search"),
    output:
        evidence=of_audit("evidence"),
        scores=audit_table("scores"),
        margins=audit_table("margins"),
    log:
        layout.log("examine", "{audit}"),
    benchmark:
        layout.benchmark("examine", "{audit}")
    priority: 1
    conda:
        ENVIRONMENT
    threads: model_threads
    resources:
        **model_resources(),
    params:
        code=code("examine"),
        fingerprints=pair_fingerprints,
        question=question,
        settings=settings("pxr", "replies", "seed"),
    script:
        "../workflow/scripts/examine.py"


rule collect_margins:
    """Gather a model's margins from all of its audits."""
    input:
        margins_of,
    output:
        layout.margins("{model}"),
    log:
        layout.log("collect_margins", "{model}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("collect_margins"),
        roles=roles_of,
    script:
        "../workflow/scripts/collect_margins.py"


rule exchange_rate:
    """Estimate α, β, γ and τ."""
    input:
        evidence=of_audit("evidence"),
        margins=audit_table("margins"),
    output:
        of_audit("pxr"),
    log:
        layout.log("exchange_rate", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("exchange_rate"),
        settings=settings("pxr", "seed"),
    script:
        "../workflow/scripts/exchange_rate.py"


rule verdict:
    """Apply the policy, and write the verdict with its figures and its limits."""
    input:
        evidence=of_audit("evidence"),
        search=if_blind("search"),
        pxr=of_audit("pxr"),
        probes=of_audit("probes"),
        gates=of_audit("gates"),
        triage=of_audit("triage"),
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
        fingerprints=pair_fingerprints,
        cells=cells,
        warnings=audit_warnings,
        settings=settings("pxr", "search"),
    script:
        "../workflow/scripts/verdict.py"
