"""A catalogue dataset, put together from its files."""

import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import anndata
import pandas as pd
from anndata import AnnData

from annobench.genes.names import SYMBOL_COLUMNS
from annobench.io.cell_table import join_cell_table, read_cell_table
from annobench.io.counts import extract_counts
from annobench.io.download import fetch_all, unpack
from annobench.io.readers import read_any, read_matrix_market
from annobench.io.sources import CatalogueEntry, Part
from annobench.io.unreadable import reading
from annobench.io.user_tables import get_column, read_table
from annobench.support.caches import cache_folder
from annobench.support.notes import counted


def assemble(entry: CatalogueEntry, cache: Path, notes: list[str]) -> AnnData:
    """Counts in `X`, every column of the source in `obs`, and its labels also as `cell_type`."""
    fetch_all(entry.sources, cache)
    label = entry.label or "cell_type"
    with TemporaryDirectory(dir=cache_folder(cache)) as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* names are not unique")
        scratch = Path(folder)
        pieces = [
            _read_piece(path, part, entry, cache, scratch, notes)
            for part in entry.parts
            for path in unpack(part.counts, cache, scratch)
        ]
        data = (
            pieces[0]
            if len(pieces) == 1
            else anndata.concat(pieces, join="outer", merge="first", uns_merge="first")
        )
        if entry.labels is not None:
            table = read_cell_table(
                unpack(entry.labels, cache, scratch)[0], [label], entry.labels.sheet
            )
            label = entry.label or table.columns[-1]
            join_cell_table(data, table, [label])
            # Some of the published matrices include every empty droplet.
            is_listed = (get_column(data.obs, label, "label") != "").to_numpy()
            if not is_listed.all():
                notes.append(
                    f"Kept the {is_listed.sum():,} of {data.n_obs:,} cells that the study labelled."
                )
                data = data[is_listed].copy()
    if entry.spike_ins and (is_spike := data.var_names.str.startswith(entry.spike_ins)).any():
        notes.append(f"Left out {counted(is_spike.sum(), 'spike-in')}, as the study's authors did.")
        data = data[:, ~is_spike].copy()
    data.obs["cell_type"] = get_column(data.obs, label, "label")
    return data


def _read_piece(
    path: Path, part: Part, entry: CatalogueEntry, cache: Path, scratch: Path, notes: list[str]
) -> AnnData:
    with reading(path):
        if part.genes is None or part.cells is None:
            data = read_any(path, orientation=part.orientation)
        else:
            genes = read_table(unpack(part.genes, cache, scratch)[0], SYMBOL_COLUMNS)
            var = genes.set_axis(pd.Index(get_column(genes, "gene_symbol", "gene").to_numpy()))
            cells = read_cell_table(unpack(part.cells, cache, scratch)[0], [str(entry.label)])
            data = read_matrix_market(path, var, cells.set_axis(cells.index.astype(str)))
        counts = extract_counts(data, None, notes)
    counts.obs = data.obs.assign(**part.columns)
    for value in part.columns.values():  # barcodes repeat from one run to the next
        counts.obs_names = f"{value}_" + counts.obs_names
    if part.prefix_cells is not None:
        prefix = re.search(part.prefix_cells, path.name)
        counts.obs_names = f"{prefix[0] if prefix else path.name}_" + counts.obs_names
    return counts
