from pathlib import Path

import pandas as pd
import pyarrow as pa

from loyallens.project import store
from loyallens.project.job import job

with job(snakemake):
    tables = (store.read_parquet(Path(path)).to_pandas() for path in snakemake.input)
    own = pd.concat(
        table[table["model"] == role]
        for table, role in zip(tables, snakemake.params.roles, strict=True)
    )
    own = own.drop(columns="model").drop_duplicates(
        ["name", "family", "condition", "wording", "m", "c", "cued"]
    )
    store.write_parquet(Path(snakemake.output[0]), pa.Table.from_pandas(own, preserve_index=False))
