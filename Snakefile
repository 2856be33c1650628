from snakemake.utils import min_version

min_version("9.27")


# Reads and checks config/config.yaml, or the --configfile that replaces it.
include: "rules/common.smk"


rule report:
    """One self-contained page with every audit's verdict and evidence."""
    input:
        results=every_audit("verdict", "figures", "ladder_figure", *EVIDENCE),
        scores=[layout.table(audit, "scores") for audit in project.audits],
        overview=layout.overview,
        judge=layout.judge,
        sources=[layout.model(model, "sources") for model in project.models],
        measured=all_measured(),
        margins=all_margins(),
    output:
        report(layout.report, category="Report"),
    log:
        layout.log("report"),
    conda:
        ENVIRONMENT
    params:
        code=code("report"),
        settings=settings(*SHOWN_SETTINGS),
    script:
        "workflow/scripts/report.py"


include: "rules/measure.smk"
include: "rules/search.smk"
include: "rules/probes.smk"
include: "rules/verdict.smk"
include: "rules/checks.smk"
include: "rules/figures.smk"
include: "rules/targets.smk"


onstart:
    withdraw_stale_conclusions()
    lift_submission_limit()
