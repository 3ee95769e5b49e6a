"""Time and peak memory of `annobench.maca` on large inputs.

    python benchmarks/maca_scale.py DATA.h5ad --markers PanglaoDB.tsv.gz --cells 80000 290000

The inputs are not real datasets of that size: real cells are drawn with replacement, and each of
their counts is kept with probability `--keep`. Each size runs in a process of its own, whose peak
includes the input. NUMBA_NUM_THREADS sets the number of threads.
"""

import argparse
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from anndata import AnnData
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import annobench
from annobench.io.load import load_counts
from annobench.io.markers import read_markers
from annobench.support.threads import blocks, thread_count


def resample_and_thin(real: AnnData, n_cells: int, keep: float) -> AnnData:
    """Filled in place, so that making the input takes no more memory than holding it."""
    rng = np.random.default_rng(0)
    drawn = rng.integers(real.n_obs, size=n_cells)
    room = np.diff(real.X.indptr)[drawn].sum()
    data, indices = np.empty(room, np.float32), np.empty(room, np.int32)
    indptr = np.zeros(n_cells + 1, np.int32)
    for rows in blocks(n_cells, 2000):
        part = real.X[drawn[rows]]
        part.data = rng.binomial(part.data.round().astype(int), keep)
        part.eliminate_zeros()
        start = indptr[rows.start]
        data[start : start + part.nnz], indices[start : start + part.nnz] = part.data, part.indices
        indptr[rows.start + 1 : rows.stop + 1] = start + part.indptr[1:]
    matrix = sparse.csr_matrix((data, indices, indptr), shape=(n_cells, real.n_vars))
    cells = AnnData(matrix, var=real.var)
    cells.obs["cell_type"] = real.obs["cell_type"].to_numpy()[drawn]
    return cells


def measure(args: argparse.Namespace, n_cells: int) -> str:
    markers = read_markers(args.markers, args.species).lists
    cells = resample_and_thin(load_counts(args.dataset, label="cell_type"), n_cells, args.keep)
    maca = annobench.maca  # imports are not timed
    wall, cpu = time.perf_counter(), time.process_time()
    maca(cells, markers)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak_kb = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    ari = adjusted_rand_score(cells.obs["cell_type"], cells.obs["maca"].cat.codes)
    return (
        f"{n_cells:,} cells, {cells.X.nnz // n_cells:,} genes a cell, threads: {thread_count()}; "
        f"{wall:.1f} s, {cpu:.1f} CPU s, peak {peak_kb / 1e6:.2f} GB, ARI {ari:.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--markers", required=True, type=Path)
    parser.add_argument("--species", default="human")
    parser.add_argument("--cells", nargs="+", type=int, default=[80_000, 290_000])
    parser.add_argument("--keep", type=float, default=0.5)
    args = parser.parse_args()
    for n_cells in args.cells:
        with ProcessPoolExecutor(1) as process:
            print(process.submit(measure, args, n_cells).result(), flush=True)


if __name__ == "__main__":
    main()
