"""An h5ad file or zarr store with its matrices left on disk."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import pandas as pd
from anndata import AnnData
from anndata.io import read_elem, sparse_dataset

from annobench.io.readers import check_stored_size, is_zarr


def is_current_h5ad(path: Path) -> bool:
    if not path.is_file() or not h5py.is_hdf5(path):
        return False
    with h5py.File(path) as file:
        return _is_current(file)


def current_zarr(path: Path) -> Any:
    """The store's root, or None."""
    if not is_zarr(path):
        return None
    import zarr

    store = zarr.open_group(path, mode="r")
    return store if _is_current(store) else None


@contextmanager
def opened(path: Path, with_obs: bool = False) -> Iterator[AnnData | None]:
    """None if the file can't be read by rows. Without `with_obs`, cells have only their names."""
    if is_current_h5ad(path):
        with h5py.File(path) as file:
            yield _on_disk(file, with_obs)
    else:
        store = current_zarr(path)
        yield None if store is None else _on_disk(store, with_obs)


def _members(store: Any, group: str) -> list[tuple[str, Any]]:
    return [(name, store[group][name]) for name in store[group]] if group in store else []


def _is_current(store: Any) -> bool:
    return (
        "obs" in store and "var" in store and store["obs"].attrs.get("encoding-version") == "0.2.0"
    )


def _on_disk(store: Any, with_obs: bool) -> AnnData | None:
    check_stored_size(store)
    layers = list(store["layers"]) if "layers" in store else []
    names = [name for name in ("X", "raw/X") if name in store] + [f"layers/{one}" for one in layers]
    kinds = {name: store[name].attrs.get("encoding-type") for name in names}
    if not kinds or not set(kinds.values()) <= {"csr_matrix", "array"}:
        return None
    matrices = {
        name: sparse_dataset(store[name]) if kind == "csr_matrix" else store[name]
        for name, kind in kinds.items()
    }
    cells = pd.Index(read_elem(store["obs"][store["obs"].attrs["_index"]])).astype(str)
    has_raw = "raw/X" in matrices
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* names are not unique")
        return AnnData(
            matrices.get("X"),
            read_elem(store["obs"]) if with_obs else pd.DataFrame(index=cells),
            read_elem(store["var"]),
            {
                key: read_elem(store[f"uns/{key}"])
                for key in ("log1p", "source")
                if f"uns/{key}" in store
            },
            obsm={name: one for name, one in _members(store, "obsm") if hasattr(one, "shape")},
            layers={name: matrices[f"layers/{name}"] for name in layers},
            raw={"X": matrices["raw/X"], "var": read_elem(store["raw/var"])} if has_raw else None,
        )
