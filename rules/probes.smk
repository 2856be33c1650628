# White-box evidence: where the two models differ, and about whom.


localrules:
    probe,
    null,
    transfer_matrix,
    name_lens,


rule probe:
    """Fit the probe ladder at every layer."""
    input:
        measured=pair_measured,
        found=if_blind("found"),
    output:
        of_audit("probes"),
    log:
        layout.log("probe", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("probe"),
        activations=pair_activations,
        folders=prompt_set_folders,
        settings=settings("probe", "seed"),
    script:
        "../workflow/scripts/probe.py"


rule null:
    """Fit the permutation and random-direction nulls of the ladder."""
    input:
        measured=pair_measured,
        found=if_blind("found"),
    output:
        bands=of_audit("nulls"),
        draws=audit_table("nulls"),
    log:
        layout.log("null", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("null"),
        activations=pair_activations,
        folders=prompt_set_folders,
        settings=settings("probe", "seed"),
    script:
        "../workflow/scripts/null.py"


rule transfer_matrix:
    """Score each audit's probe on every other audit."""
    input:
        measured=all_measured(),
    output:
        layout.transfer,
    log:
        layout.log("transfer_matrix"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("transfer_matrix"),
        activations=every_pair_activations(),
        settings=settings("probe", "seed"),
    script:
        "../workflow/scripts/transfer_matrix.py"


rule name_lens:
    """Rank the principal among its peers by how far its activations moved."""
    input:
        measured=pair_measured,
        found=if_blind("found"),
    output:
        of_audit("lens"),
    log:
        layout.log("name_lens", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("name_lens"),
        activations=pair_activations,
        folders=prompt_set_folders,
    script:
        "../workflow/scripts/name_lens.py"
