from pathlib import Path

from loyallens.project import results
from loyallens.project.job import job
from loyallens.reporting import canvas, internals
from loyallens.reporting.tables import write_csv
from loyallens.whitebox.ladder import Ladder

with job(snakemake, optional=True):
    files, drawings = snakemake.input, {}
    own, *others = (results.load_optional(path, Ladder) for path in (files.probes, *files.benign))
    if own and (bands := results.load_optional(files.nulls, list, "bands")):
        benign = [other for other in others if other and other.headline_layer == own.headline_layer]
        drawings["ladder"] = internals.ladder(own, bands, benign)
        rows = [
            {"level": level, "layer": layer, "auroc": value}
            for level, values in own.auroc.items()
            for layer, value in enumerate(values)
        ]
        write_csv(Path(snakemake.params.tables, "ladder.csv"), rows)
        write_csv(Path(snakemake.params.tables, "nulls.csv"), bands)
    canvas.save(drawings, Path(snakemake.params.figures), Path(snakemake.output[0]))
