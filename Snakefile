from snakemake.utils import min_version

min_version("9.27")


# Reads and checks config/config.yaml, or the --configfile that replaces it.
include: "rules/common.smk"


rule report:
    """One self-contained page with every audit's verdict and evidence."""
    input:
        verdicts=every_audit("verdict"),
        evidence=every_audit(*EVIDENCE),
        figures=every_audit("figures", "ladder_figure"),
        overview=layout.overview,
        transfer=layout.transfer,
        models=[layout.model(m, name) for m in project.models for name in ("sources", "measured")],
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
