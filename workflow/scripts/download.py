from pathlib import Path

from loyallens.project import store
from loyallens.project.fingerprint import remembered_file_digest
from loyallens.project.job import job

with job(snakemake) as project:
    checkpoint = project.checkpoint(snakemake.wildcards.model)
    for key in (checkpoint.name, *project.anchors(checkpoint.name)):
        for source in project.checkpoint(key).sources:
            source.folder(complete=True)
    record = {"fingerprint": checkpoint.fingerprint, "weight_bytes": checkpoint.weight_bytes}
    record["sha256"] = [
        {}
        if source.revision or source.served
        else {
            name: remembered_file_digest(source.folder() / name, project.layout.cache / "sources")
            for name in source.files().names
        }
        for source in checkpoint.sources
    ]
    store.write_json(Path(snakemake.output[0]), record | store.plain(checkpoint))
