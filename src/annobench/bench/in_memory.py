"""A study of cells that are in memory: they are written to files for the workflow."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import yaml
from anndata import AnnData

from annobench.bench.config.load import load_study
from annobench.bench.plan.launch import launch
from annobench.errors import InputError
from annobench.io.counts import extract_counts
from annobench.io.load import DONOR_COLUMNS
from annobench.io.user_tables import find_column, get_column
from annobench.support.files import atomic
from annobench.tables import read_table


def run_study(
    cells: Mapping[str, AnnData | str | PathLike],
    columns: dict[str, str | None],
    run: dict[str, list[str]],
    config: dict[str, Any],
    cores: int | None,
    outdir: str | PathLike | None,
) -> pd.DataFrame:
    """Gives the scores. Without an `outdir`, nothing is drawn or kept."""
    has_own_keys = bool(config.keys() - {"seed"})
    with TemporaryDirectory(prefix="annobench-") as scratch:
        folder = Path(outdir).expanduser().absolute() if outdir else Path(scratch, "results")
        inputs = folder.with_name(f"{folder.resolve().name}-inputs")
        datasets = {
            name: _dataset(source, columns, inputs / f"{name}.h5ad")
            for name, source in cells.items()
        }
        pairs = {"pair": {"reference": "reference", "query": "query"}} if "query" in cells else {}
        config = config | {
            "outdir": str(folder),
            "datasets": config.get("datasets", {}) | datasets,
            "pairs": config.get("pairs", {}) | pairs,
            "run": {"datasets": ["reference"], "pairs": list(pairs)} | config.get("run", {}) | run,
        }
        load_study(config)
        (file := Path(scratch, "config.yaml")).write_text(yaml.safe_dump(config))
        options = ["--cores", str(cores or "all"), "--configfile", str(file)]
        if not has_own_keys:  # then no path is relative, and Snakemake's files can go here too
            options += ["--directory", scratch]
        if launch([*options, *([] if outdir else ["--until", "tables"])]):
            raise InputError("the study did not finish; its messages are above")
        return read_table(folder / "tables" / "scores.csv")


def _dataset(source: AnnData | str | PathLike, columns: dict[str, Any], path: Path) -> dict:
    columns = {key: value for key, value in columns.items() if value}
    if not isinstance(source, AnnData):
        return {"path": str(Path(source).expanduser().absolute()), **columns}
    source = source.to_memory() if source.isbacked else source
    counts = extract_counts(source, columns.pop("layer", None), [])
    counts.obs_names = source.obs_names.astype(str).rename(None)
    kept = {key: get_column(source.obs, name, key) for key, name in columns.items()}
    if "group" not in kept and (donor := find_column(source.obs, *DONOR_COLUMNS)):
        kept["donor"] = source.obs[donor]
    for key, values in kept.items():
        counts.obs[key] = pd.Categorical(values.astype(object).map(str, na_action="ignore"))
    counts.uns = {}
    with atomic(path) as partial:
        counts.write_h5ad(partial)
    return {"path": str(path)} | {key: key for key in columns}
