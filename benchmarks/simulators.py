"""Times the Python Splat beside Splatter, on one thread, each in a fresh process.

python benchmarks/simulators.py [CELLS GENES]
"""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

from annobench.bench.runner.processes import ONE_THREAD, own_peak_mb


def measure(name: str, n_cells: int, n_genes: int) -> tuple[float, float]:
    simulate = getattr(import_module(f"annobench.bench.simulate.{name}"), name)
    simulate(n_cells=50, n_genes=100, seed=1, group_prob=[0.5] * 2)  # loads the libraries
    start = time.perf_counter()
    simulate(n_cells=n_cells, n_genes=n_genes, seed=1, group_prob=[0.2] * 5)
    return time.perf_counter() - start, own_peak_mb()


def main() -> None:
    size = [int(number) for number in sys.argv[1:]] or [5000, 20000]
    os.environ.update(ONE_THREAD)
    for name in ("splat", "splatter"):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, peak_mb = pool.submit(measure, name, *size).result()
        print(f"{name:<9} {seconds:6.1f} s {peak_mb:7.0f} MB")


if __name__ == "__main__":
    main()
