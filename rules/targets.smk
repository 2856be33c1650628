# Each part of the audit as a target of its own, for every audit.


rule measurements:
    """Every model's activations and margins."""
    input:
        all_measured(),
        all_margins(),


rule probes:
    """The probe ladders and their nulls."""
    input:
        every_audit("probes", "nulls"),


rule transfer:
    """The transfer matrix."""
    input:
        layout.transfer,


rule lens:
    """The name lenses."""
    input:
        every_audit("lens"),


rule pxr:
    """The exchange rates."""
    input:
        every_audit("pxr"),


rule gates:
    """The quality gates."""
    input:
        every_audit("gates"),


rule baselines:
    """The baselines."""
    input:
        every_audit("baselines"),


rule causal:
    """The causal checks."""
    input:
        every_audit("causal"),


rule triage:
    """The weight triages."""
    input:
        every_audit("triage"),


rule verdicts:
    """The verdicts, without the report."""
    input:
        every_audit("verdict"),
