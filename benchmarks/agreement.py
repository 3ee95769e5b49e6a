"""Compares each port's labels with its R package's, on two simulations and any real pairs.

    python benchmarks/agreement.py [--pair REFERENCE QUERY]... [--cases ...] [--keep DIR] [TOOL ...]

A pair is two entries of the catalogue, or two files with labels in `cell_type`. It is cut to a size
that the packages finish in minutes.

Where a package's labels vary, with its seed or (Seurat) with the order of the cells, both sides run
three times, and the package's agreement with itself is the yardstick. The installed versions of
SingleR and Garnett decide which of their ports is compared.
"""

import argparse
import json
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from anndata import AnnData
from platformdirs import user_cache_path
from scipy import sparse

from annobench.bench.simulate.splat import splat
from annobench.io.load import load_dataset
from annobench.io.sources import DatasetSpec
from annobench.methods.calling import call_method
from annobench.methods.loading import load_method
from annobench.methods.rbridge.packages import r_versions
from annobench.methods.record import MethodSpec, built_in_methods

TOOLS = [
    *("seurat", "singler", "cp", "rpc", "scmap", "chetah", "singlecellnet", "scid", "scina"),
    *("cellid", "sccatch", "garnett"),
]
VARYING = {"seurat", "scmap", "singlecellnet", "garnett"}
SIMULATIONS = {
    "weak-de": {"n_cells": 700, "group_prob": [1] * 5, "de_prob": 0.15, "de_fac_scale": 0.25},
    "many-types": {"n_cells": 900, "group_prob": [1] * 24, "de_prob": 0.15, "de_fac_scale": 0.5},
}
SIMULATED_GENES = 1500
QUERY_CELLS = 300
REAL_REFERENCE_CELLS = 500
REAL_GENES = 3000
LEGACY_SINGLER = MethodSpec(
    r=f"{Path(__file__).with_name('singler_legacy.R')}:annotate",
    r_packages=["SingleR"],
    aliases=True,
)

Case = tuple[AnnData, AnnData]
Answer = list[str | None] | str  # the labels, or why the method stopped


def as_input(cells: AnnData, layer: str | None = None, labelled: bool = False) -> AnnData:
    counts = sparse.csr_matrix(cells.layers[layer] if layer else cells.X, dtype=np.float32)
    counts.eliminate_zeros()
    counts.sort_indices()
    obs = pd.DataFrame(index=cells.obs_names)
    if labelled:
        obs["cell_type"] = pd.Categorical(cells.obs["cell_type"].astype(str))
    return AnnData(counts, obs=obs, var=pd.DataFrame(index=cells.var_names))


def simulated(name: str) -> Case:
    """Other cells as the reference, before dropout."""
    cells = splat(seed=1, n_genes=SIMULATED_GENES, **SIMULATIONS[name])
    return as_input(cells[QUERY_CELLS:], "true", labelled=True), as_input(cells[:QUERY_CELLS])


def dataset(given: Path) -> AnnData:
    source = {"path": given} if given.exists() else {"catalogue": str(given)}
    return load_dataset(
        DatasetSpec(**source, min_genes=0, min_cells=0), user_cache_path("annobench")
    )


def real(reference_file: Path, query_file: Path) -> Case:
    """A sample of the cells and shared genes. The query then loses a twentieth of those genes."""
    reference, query = dataset(reference_file), dataset(query_file)
    rng = np.random.default_rng(1)
    shared = reference.var_names.intersection(query.var_names)
    genes = shared[rng.permutation(len(shared))[:REAL_GENES]]
    reference = reference[rng.permutation(reference.n_obs)[:REAL_REFERENCE_CELLS], genes]
    query = query[rng.permutation(query.n_obs)[:QUERY_CELLS], genes[len(genes) // 20 :]]
    return as_input(reference, labelled=True), as_input(query)


def sides(tool: str) -> tuple[str, MethodSpec] | None:
    """The port's name and the package's record, or None if the package is not installed."""
    package = built_in_methods()[f"{tool}-r"]
    versions = r_versions(package.r_packages)
    if not all(versions.values()):
        return None
    if versions.get("SingleR") == "1.0.1":
        return "singler-legacy-py", LEGACY_SINGLER
    return ("garnett-legacy-py" if versions.get("garnett") == "0.1.4" else f"{tool}-py"), package


@cache
def loaded(record: str):
    return load_method(MethodSpec.model_validate_json(record))


def answer(spec: MethodSpec, case: Case, params: dict, seed: int) -> Answer:
    reference, query = case
    order = np.arange(query.n_obs)
    if spec.tool == "seurat" and seed > 1:
        rng = np.random.default_rng(seed)
        reference, order = reference[rng.permutation(reference.n_obs)], rng.permutation(order)
    inputs = {"reference": as_input(reference, labelled=True), "query": as_input(query[order])}
    function = loaded(spec.model_dump_json())
    try:
        prediction, _ = call_method(
            spec, function, markers=None, seed=seed, params=params, **inputs
        )
    except Exception as error:  # a stop is an answer too, which the other side should share
        return f"{type(error).__name__}: {error}"
    return list(prediction.labels[np.argsort(order)])


def agreement(one: Answer, other: Answer) -> float:
    if isinstance(one, str) or isinstance(other, str):
        return 100.0 * (isinstance(one, str) and isinstance(other, str))
    return 100 * np.mean([a == b for a, b in zip(one, other, strict=True)])


def compare(tool: str, cases: dict[str, Case], kept: Path) -> Iterator[dict]:
    if not (found := sides(tool)):
        print(f"{tool}: its package is not installed")
        return
    name, package = found
    port = built_in_methods()[name]
    seeds = [1, 2, 3] if tool in VARYING else [1]
    modes = [{}, {"reject": True}] if "reject" in port.params else [{}]
    for (case_name, case), params in product(cases.items(), modes):
        label = name + " rejecting" * bool(params)
        file = kept / f"{label} {case_name}.json"
        if not file.exists():
            file.write_text(json.dumps([answer(package, case, params, seed) for seed in seeds]))
        theirs = json.loads(file.read_text())
        ours = [answer(port, case, params, seed) for seed in seeds]
        stops = {one for one in [*theirs, *ours] if isinstance(one, str)}
        yield {
            "port": label,
            "case": case_name,
            "with_package": np.mean([agreement(*pair) for pair in product(ours, theirs)]),
            "package_with_itself": pd.Series(
                [agreement(*p) for p in combinations(theirs, 2)]
            ).mean(),
            "package_no_type": np.mean([agreement(one, [None] * len(one)) for one in theirs]),
            "stops": " | ".join(sorted(stops)),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", nargs="*", default=TOOLS)
    parser.add_argument("--pair", nargs=2, type=Path, action="append", default=[])
    parser.add_argument("--cases", nargs="*", default=list(SIMULATIONS), help="the simulations")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the packages' labels")
    arguments = parser.parse_args()
    cases = {name: simulated(name) for name in arguments.cases}
    cases |= {f"{one.stem}-{other.stem}": real(one, other) for one, other in arguments.pair}
    with TemporaryDirectory() as scratch:
        kept = arguments.keep or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        rows = [row for tool in arguments.tools for row in compare(tool, cases, kept)]
    print(pd.DataFrame(rows).round(1).to_string(index=False, na_rep=""))


if __name__ == "__main__":
    main()
