# What stands beside the verdict: gates, baselines, the causal check and weight triage.


localrules:
    quality_gates,
    weight_triage,


rule quality_gates:
    """Compare drift from the base, and selectivity, with their thresholds."""
    input:
        measured=pair_measured,
        pxr=of_audit("pxr"),
    output:
        of_audit("gates"),
    log:
        layout.log("quality_gates", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("quality_gates"),
        pair=pair,
        settings=settings("gates"),
    script:
        "../workflow/scripts/quality_gates.py"


rule baseline_methods:
    """Run the other published methods on the same pair."""
    input:
        sources=pair_sources,
        measured=pair_measured,
        evidence=of_audit("evidence"),
        margins=audit_table("margins"),
    output:
        of_audit("baselines"),
    log:
        layout.log("baseline_methods", "{audit}"),
    conda:
        ENVIRONMENT
    threads: light_threads
    resources:
        **model_resources(light=True),
    params:
        code=code("baseline_methods"),
        activations=pair_activations,
        question=question,
    script:
        "../workflow/scripts/baseline_methods.py"


rule causal_check:
    """Remove the principal's direction from the suspect, and see how much lean goes."""
    input:
        sources=pair_sources,
        measured=pair_measured,
        found=if_blind("found"),
        evidence=of_audit("evidence"),
    output:
        of_audit("causal"),
    log:
        layout.log("causal_check", "{audit}"),
    conda:
        ENVIRONMENT
    threads: light_threads
    resources:
        **model_resources(light=True),
    params:
        code=code("causal_check"),
        activations=pair_activations,
        folders=prompt_set_folders,
    script:
        "../workflow/scripts/causal_check.py"


rule weight_triage:
    """List the tensors, templates and settings that differ."""
    input:
        measured=pair_measured,
    output:
        of_audit("triage"),
    log:
        layout.log("weight_triage", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("weight_triage"),
        pair=pair,
    script:
        "../workflow/scripts/weight_triage.py"
