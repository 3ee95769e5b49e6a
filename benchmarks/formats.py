"""`annobench annotate` from file to file, for the same real cells in each stored form.

    python benchmarks/formats.py DATASET.h5ad FOLDER [--cells 100000] [--repeats 3] [--forms ...]

The dataset needs a column `cell_type`, and is also the reference. FOLDER keeps the files for the
next run. A form meets its target if it takes at most twice the time of the plain h5ad file, or 1.3
times that of merely reading its matrix with h5py, zarr or SciPy. All must give the same labels.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd
from resampled import FORMS, Resampled
from timing import ANNOBENCH, measure

TIMES_PLAIN, TIMES_READING = 2, 1.3
IN_PIECES = """
for array in arrays:
    step = 2**22 if array.ndim == 1 else 64
    for start in range(0, array.shape[0], step):
        array[start : start + step]
"""
MATRIX_MARKET = """import os, scipy.io, threadpoolctl
scipy.io.mminfo(path := path + '/matrix.mtx.gz')  # loads the reader, so that it can be limited
threadpoolctl.threadpool_limits(int(os.environ['OMP_NUM_THREADS']))
scipy.io.mmread(path); arrays = []"""
OPENING = {
    ".h5ad": "import h5py; arrays = h5py.File(path)['X'].values()",
    ".h5": "import h5py; arrays = [h5py.File(path)['matrix'][one] for one in ('data', 'indices')]",
    ".loom": "import h5py; arrays = [h5py.File(path)['matrix']]",
    ".zarr": "import zarr; arrays = zarr.open_group(path, mode='r')['X'].array_values()",
    "": MATRIX_MARKET,
}


def merely_reading(path: Path) -> list[str]:
    return [sys.executable, "-c", f"path = {str(path)!r}\n{OPENING[path.suffix]}{IN_PIECES}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cells", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, on a busy machine")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    cells = Resampled(args.dataset, args.cells, args.folder)
    files = {form: cells.file(form) for form in ["plain", *args.forms]}
    model, out = args.folder / "formats.model", args.folder / "formats.csv"
    train = [ANNOBENCH, "train", "--reference", files["plain"], "--out", model]
    cost = measure(train, repeats=1, threads=args.threads, out=model)
    print(f"Training on the plain file: {cost.seconds:.1f} s, {cost.peak_gb:.2f} GB\n")
    print("| Form | Seconds | Merely reading | Times plain | Times reading | Peak GB | Target |")
    print("|---|---|---|---|---|---|---|")
    seconds, labels = {}, {}
    options = {"repeats": args.repeats, "threads": args.threads}
    for form, path in files.items():
        words = [ANNOBENCH, "annotate", "--model", model, "--query", path, "--out", out]
        cost, read = measure(words, out=out, **options), measure(merely_reading(path), **options)
        ours, reading = (one.cpu_seconds if args.cpu else one.seconds for one in (cost, read))
        seconds[form], labels[form] = ours, pd.read_csv(out, usecols=["label"])
        if not labels[form].equals(labels["plain"]):
            raise SystemExit(f"{form} gives other labels than the plain file")
        is_met = ours <= max(TIMES_PLAIN * seconds["plain"], TIMES_READING * reading)
        figures = [ours, reading, ours / seconds["plain"], ours / reading, cost.peak_gb]
        row = [form, *(f"{one:.2f}" for one in figures), "met" if is_met else "missed"]
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
