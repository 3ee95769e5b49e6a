"""Labels as a CSV file, or in a copy of the query. A fault in writing loses none of them."""

import io
import itertools
import json
import math
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import anndata
import h5py
import pandas as pd
from anndata import AnnData
from anndata.io import read_elem, write_elem

from annobench.annotation.labelling import Annotation
from annobench.errors import InputError
from annobench.io.on_disk import current_zarr, is_current_h5ad
from annobench.io.readers import read_any
from annobench.support.caches import cache_folder
from annobench.support.files import atomic, clear_abandoned
from annobench.support.threads import blocks
from annobench.tables import write_table

KEY = "annobench"
COPIED_VALUES = 2**24
_CONTAINERS = ("csr_matrix", "csc_matrix", "raw", "dict")
_ONLY_KEYED = ["nearest", "novelty", "status", "runner_up", "novel_group"]


def write_annotation(annotation: Annotation, query: Path, out: Path, cache: Path) -> list[str]:
    """Gives notes for the user. The query is only read."""
    clear_abandoned(out.parent)
    try:
        if out.suffix == ".h5ad":
            return _write_h5ad(annotation, query, out)
        _write_csv(annotation, out)
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) else " ".join(str(error).split())
        raise InputError(
            f"{out} can't be written: {cause}. {_rescue(annotation, out, cache)}"
        ) from error
    return []


def _write_csv(annotation: Annotation, out: Path) -> None:
    write_table(annotation.table.rename_axis("cell").reset_index(), out)


def _rescue(annotation: Annotation, out: Path, cache: Path) -> str:
    for place in (lambda: cache_folder(cache, "rescued"), tempfile.gettempdir):
        with suppress(OSError):
            path = Path(tempfile.mkdtemp(prefix="annobench-", dir=place()), f"{out.stem}.csv")
            try:
                _write_csv(annotation, path)
            except OSError:
                path.parent.rmdir()
                raise
            return f"The labels are in {path}."
    return "There is no room for the labels in the cache or the temporary folder either."


def _write_h5ad(annotation: Annotation, query: Path, out: Path) -> list[str]:
    """The query as it was, with new columns in `obs`. None of its own is replaced."""
    with atomic(out) as partial, anndata.settings.override(allow_write_nullable_strings=True):
        if is_current_h5ad(query):
            shutil.copyfile(query, partial)
        else:
            with _hdf5(partial, "w") as file:
                if (store := current_zarr(query)) is not None:
                    _copy(store, file)
                else:
                    write_elem(file, "/", _writable(read_any(query)))
        with _hdf5(partial, "r+") as file:
            obs = file["obs"]
            if "uns" not in file:
                write_elem(file, "uns", {})
            # The record of an earlier call stays, as its columns do.
            key = _free_key(annotation, {*obs, *file["uns"]})
            columns, notes = _new_columns(annotation, key, set(obs))
            for name, values in columns.items():
                write_elem(obs, name, values)
            obs.attrs["column-order"] = [*obs.attrs["column-order"], *columns]
            write_elem(file["uns"], key, storable(annotation.record | {"columns": [*columns]}))
    return notes


def _copy(source: Any, target: h5py.Group) -> None:
    """A zarr group, with its matrices in pieces."""
    target.attrs.update(source.attrs)
    for name in source:
        part = source[name]
        if part.attrs.get("encoding-type") in _CONTAINERS:
            _copy(part, target.create_group(name))
        elif getattr(part, "ndim", 0) and part.dtype.kind in "biuf":
            copy = target.create_dataset(name, part.shape, part.dtype)
            copy.attrs.update(part.attrs)
            for rows in blocks(
                len(copy), max(1, COPIED_VALUES // math.prod(part.shape[1:] or [1]))
            ):
                copy[rows] = part[rows]
        else:
            write_elem(target, name, read_elem(part))


def _writable(data: AnnData) -> AnnData:
    data.uns.pop("labels_from_table", None)
    for frame in (data.obs, data.var, *([data.raw.var] if data.raw else [])):
        # anndata keeps `_index` for itself, and HDF5 reads a slash as a folder.
        frame.columns = [_safe("features" if name == "_index" else name) for name in frame]
        frame.index.name = None
        for name in frame.select_dtypes(object):
            frame[name] = pd.Categorical(frame[name].map(str, na_action="ignore"))
    return data


def _safe(name: object) -> str:
    return str(name).replace("/", "∕")


def keyed_columns(annotation: Annotation, key: str) -> dict[str, Any]:
    """For `obs`: the label under `key`, and all but the types' scores under `key_NAME`."""
    table = annotation.table.drop(columns=annotation.score_columns)
    return {
        key if name == "label" else f"{key}_{_safe(name)}": for_obs(table[name]) for name in table
    }


def _free_key(annotation: Annotation, taken: set[str]) -> str:
    keys = (KEY if number == 1 else f"{KEY}_{number}" for number in itertools.count(1))
    ends = ["", *(f"_{_safe(name)}" for name in annotation.table if name != "label")]
    return next(key for key in keys if taken.isdisjoint(key + end for end in ends))


def _new_columns(annotation: Annotation, key: str, taken: set[str]) -> tuple[dict, list[str]]:
    """Under `key`, and also under the CSV file's names, which users' scripts read."""
    table = annotation.table.drop(columns=_ONLY_KEYED, errors="ignore")
    names, prefix = table.columns.map(_safe), ""
    while (prefix + names).isin(taken).any():
        prefix += f"{KEY}_"
    plain = {prefix + name: for_obs(table[old]) for name, old in zip(names, table, strict=True)}
    note = f"The query has such columns already. The new labels are in {key!r}."
    return keyed_columns(annotation, key) | plain, [note] if prefix or key != KEY else []


def for_obs(values: pd.Series) -> Any:
    if values.dtype == object:
        return pd.Categorical(values.map(str, na_action="ignore"))
    return values.array if isinstance(values.dtype, pd.CategoricalDtype) else values.to_numpy()


def storable(value: Any) -> Any:
    """In the types that an h5ad holds. Anything else becomes JSON text."""
    if isinstance(value, Mapping):
        return {_safe(key): storable(one) for key, one in value.items()}
    is_plain_list = isinstance(value, list) and any(
        all(isinstance(one, kind) for one in value) for kind in (str, (int, float))
    )
    if is_plain_list or isinstance(value, str | int | float | pd.DataFrame):
        return value
    return json.dumps(value, default=str)


class _Forgiving(io.FileIO):
    """HDF5 crashes the process after a failed write, so the fault is kept until it has finished."""

    fault: OSError | None = None

    def write(self, data: Any) -> int:
        rest = memoryview(data).cast("B")
        size = len(rest)
        try:
            while rest and not self.fault:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.fault = error
        return size

    def truncate(self, size: int | None = None) -> int:
        return 0 if self.fault else super().truncate(size)


@contextmanager
def _hdf5(path: Path, mode: str) -> Iterator[h5py.File]:
    with _Forgiving(path, "w+" if mode == "w" else mode) as stream:
        try:
            with h5py.File(stream, mode) as file:
                yield file
        finally:
            if stream.fault:
                raise stream.fault
