"""`annobench annotate` and `train` from file to file at atlas size, beside CellTypist.

    python benchmarks/atlas_scale.py QUERY.h5ad REFERENCE.h5ad FOLDER [--parts speed options ...]

Both files need a column `cell_type`. The large inputs are the query's cells drawn with replacement,
and FOLDER keeps them for the next run. Each time is a whole command, with its start-up.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from anndata.io import read_elem, write_elem
from formats import merely_reading
from platformdirs import user_cache_path
from resampled import Resampled
from timing import ANNOBENCH, Cost, measure

from annobench.methods.environments import ready
from annobench.methods.record import built_in_methods

# As its tutorial for large data advises: the quick solver, and 100 genes of each type.
CELLTYPIST_TRAINS = """import sys, anndata, celltypist, scanpy as sc
cells = anndata.read_h5ad(sys.argv[1])
sc.pp.normalize_total(cells, target_sum=1e4)
sc.pp.log1p(cells)
celltypist.train(
    cells, "cell_type", check_expression=False, use_SGD=True, feature_selection=True, top_genes=100
).write(sys.argv[2])
"""
# It holds a dense copy of the query, so it gets the cells in parts.
CELLTYPIST_LABELS = """import sys, anndata, celltypist, h5py, pandas as pd, scanpy as sc
file, model = h5py.File(sys.argv[1]), celltypist.Model.load(sys.argv[2])
counts = anndata.io.sparse_dataset(file["X"])
obs, var = (anndata.io.read_elem(file[name]) for name in ("obs", "var"))
parts = []
for start in range(0, len(obs), 20_000):
    cells = anndata.AnnData(counts[start : start + 20_000], obs[start : start + 20_000], var)
    sc.pp.normalize_total(cells, target_sum=1e4)
    sc.pp.log1p(cells)
    parts.append(celltypist.annotate(cells, model).predicted_labels)
pd.concat(parts).to_csv(sys.argv[3])
"""
IN_PYTHON = "import sys, annobench; annobench.annotate(sys.argv[1], model=sys.argv[2])"


@dataclass
class Bench:
    query: Path
    reference: Path
    folder: Path
    cells: int
    repeats: int

    def time(self, title: str, words: list, threads: int = 1) -> Cost:
        cost = measure(words, repeats=self.repeats, threads=threads, out=self.folder / "out.csv")
        print(f"| {title} | {cost.seconds:.1f} | {cost.peak_gb:.2f} |", flush=True)
        return cost

    def file(self, n_cells: int) -> Path:
        return Resampled(self.query, n_cells, self.folder).file("plain")

    def labelling(self, query: Path, *options: object, with_model: bool = True) -> list:
        model = ["--model", self.folder / "adaptive.model"] * with_model
        out = self.folder / "out.csv"
        return [ANNOBENCH, "annotate", "--query", query, *model, "--out", out, *options]

    def speed(self) -> None:
        query, model = self.file(self.cells), self.folder / "celltypist.pkl"
        environment = ready(built_in_methods()["celltypist"].env, user_cache_path("annobench"))
        python = environment / "bin/python"
        if not model.exists():
            measure([python, "-c", CELLTYPIST_TRAINS, self.reference, model], repeats=1)
        limit = self.time("One read of the matrix", merely_reading(query)).seconds
        one, two = (self.time(f"{n} thread(s)", self.labelling(query), n).seconds for n in (1, 2))
        in_python = [sys.executable, "-c", IN_PYTHON, query, self.folder / "adaptive.model"]
        self.time("The library, one thread", in_python)
        words = [python, "-c", CELLTYPIST_LABELS, query, model, self.folder / "out.csv"]
        theirs = self.time("CellTypist, one thread", words).seconds
        print(
            f"{theirs / one:.1f} times CellTypist; {one / limit:.1f} reads; "
            f"{one / two:.2f} times as fast on two cores."
        )

    def options(self) -> None:
        query = self.file(self.cells)
        _add_donors(query)
        self.time("No option", self.labelling(query))
        self.time("No reference", self.labelling(query, with_model=False))
        columns = ["--sample", "donor", "--clusters", "cell_type"]
        page = ["--report", self.folder / "report.html"]
        self.time("With sample, clusters and report", self.labelling(query, *columns, *page))

    def memory(self) -> None:
        for n_cells in (100_000, 1_000_000):
            query, model = self.file(n_cells), self.folder / "large.model"
            self.time(f"Labelling {n_cells:,} cells, two threads", self.labelling(query), 2)
            words = [ANNOBENCH, "train", "--reference", query, "--out", model]
            self.time(f"Training on {n_cells:,} cells, two threads", words, 2)

    def small(self) -> None:
        words = self.labelling(self.query, "--reference", self.reference, with_model=False)
        self.time("The two files as they are, two threads", words, 2)
        self.time("Importing anndata", [sys.executable, "-c", "import anndata"], 2)


def _add_donors(path: Path) -> None:
    with h5py.File(path, "r+") as file:
        obs = read_elem(file["obs"])
        write_elem(file, "obs", obs.assign(donor=pd.Categorical(np.arange(len(obs)) % 8)))


def main() -> None:
    parts = ["speed", "options", "memory", "small"]
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("query", "reference", "folder"):
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("--cells", type=int, default=400_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    bench = Bench(given.query, given.reference, given.folder, given.cells, given.repeats)
    model = bench.folder / "adaptive.model"
    measure([ANNOBENCH, "train", "--reference", bench.reference, "--out", model], repeats=1)
    for part in given.parts:
        print(f"\n| {part.capitalize()} | Seconds | Peak GB |\n|---|--:|--:|")
        getattr(bench, part)()


if __name__ == "__main__":
    main()
