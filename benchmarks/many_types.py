"""Time with many cell types: ten reference cells of each, and a small query, on one thread.

    python benchmarks/many_types.py [--types 300 ...] [--cells 300] [METHOD ...]

The last column is a digest of the labels, by which two versions can be compared.
"""

import argparse
import os
import zlib

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"

import numpy as np  # noqa: E402
from made_up_atlas import atlas  # noqa: E402

from annobench.methods.calling import call_method  # noqa: E402
from annobench.methods.loading import load_method  # noqa: E402
from annobench.methods.record import built_in_methods  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=["singler-py", "rpc-py", "adaptive"])
    parser.add_argument("--types", nargs="+", type=int, default=[300])
    parser.add_argument("--cells", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for n_types in options.types:
        reference, query = atlas(10 * n_types, n_types), atlas(options.cells, n_types, seed=1)
        truth = query.obs.pop("cell_type").to_numpy(object)
        for name in options.methods:
            spec = built_in_methods()[name]
            inputs = {"reference": reference, "markers": None, "query": query, "seed": 1}
            runs = [call_method(spec, load_method(spec), **inputs) for _ in range(options.repeats)]
            labels, seconds = runs[0][0].labels, np.median([seconds for _, seconds in runs])
            digest = zlib.crc32(str(list(labels)).encode())
            print(f"{name} {n_types}: {seconds:.2f} s, {np.mean(labels == truth):.0%} {digest:x}")


if __name__ == "__main__":
    main()
