# Figures as PNG and SVG, and tables as CSV.


localrules:
    report,
    draw_evidence,
    draw_ladder,
    draw_overview,


rule draw_evidence:
    """Draw an audit's behavioural and lens figures, and write their tables."""
    input:
        evidence=of_audit("evidence"),
        scores=audit_table("scores"),
        search=if_blind("search"),
        pxr=of_audit("pxr"),
        lens=of_audit("lens"),
        causal=of_audit("causal"),
        triage=of_audit("triage"),
        gates=of_audit("gates"),
        baselines=of_audit("baselines"),
    output:
        of_audit("figures"),
    log:
        layout.log("draw_evidence", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("draw_evidence"),
        figures=figures_folder,
        tables=tables_folder,
    script:
        "../workflow/scripts/draw_evidence.py"


rule draw_ladder:
    """Draw an audit's probe ladder, with its nulls and any benign audits beside it."""
    input:
        probes=of_audit("probes"),
        nulls=of_audit("nulls"),
        benign=benign_probes,
    output:
        of_audit("ladder_figure"),
    log:
        layout.log("draw_ladder", "{audit}"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("draw_ladder"),
        figures=figures_folder,
        tables=tables_folder,
    script:
        "../workflow/scripts/draw_ladder.py"


rule draw_overview:
    """Draw all audits side by side, each sweep, and the transfer matrix."""
    input:
        verdicts=every_audit("verdict"),
        transfer=layout.transfer,
    output:
        layout.overview,
    log:
        layout.log("draw_overview"),
    conda:
        ENVIRONMENT
    resources:
        processors=1,
    params:
        code=code("draw_overview"),
        figures=str(layout.figures()),
        tables=str(layout.tables()),
        audits=list(project.audits),
    script:
        "../workflow/scripts/draw_overview.py"
