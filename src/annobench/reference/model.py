"""A saved model: a method's name and parameters, and the cells that it learns from.

The file is NumPy's `.npz`, a zip of arrays with checksums, one of which holds JSON. It has no
pickle and no code.
"""

import json
import zipfile
import zlib
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.errors import InputError
from annobench.support.files import atomic, clear_abandoned

KIND = "annobench model"
FORMAT = 1
_FIELDS = ("method", "params", "references", "notes", "version")


@dataclass(frozen=True)
class Model:
    """What `annobench.train` returns.

    Attributes
    ----------
    method, params
        The method's name, and the parameters that were given for it.
    references
        For each reference, its `name`, `credit`, `cells`, `genes` and `matrix`.
    notes
        What was changed or left out when they were read.
    version
        Of the annobench that made the model.
    cells
        The prepared reference: counts and types, without the cells' names.
    """

    method: str
    params: dict[str, Any]
    references: list[dict[str, Any]]
    notes: list[str] = field(repr=False)
    version: str
    cells: AnnData = field(repr=False)

    @property
    def types(self) -> list[str]:
        """The cell types that it can name."""
        return list(self.cells.obs["cell_type"].cat.categories)

    def save(self, path: str | PathLike) -> None:
        """Write the model as one file, which `annobench.load_model` reads."""
        cells, path = self.cells, Path(path).expanduser()
        about = {"kind": KIND, "format": FORMAT} | {name: getattr(self, name) for name in _FIELDS}
        about |= {
            "types": self.types,
            "genes": list(cells.var_names),
            "var": {name: list(values.fillna("")) for name, values in cells.var.items()},
            "values": cells.uns.get("values"),
            "embeddings": list(cells.obsm),
        }
        try:
            text = json.dumps(about).encode()
        except TypeError as error:
            raise InputError(f"a saved model's parameters must be plain values: {error}") from error
        arrays: dict[str, Any] = {
            name: _narrow(getattr(cells.X, name)) for name in ("data", "indices", "indptr")
        }
        arrays["cell_type"] = cells.obs["cell_type"].cat.codes.to_numpy()
        if "group" in cells.obs:
            arrays["group"] = cells.obs["group"].to_numpy(int)
        arrays |= {f"embedding{number}": one for number, one in enumerate(cells.obsm.values())}
        clear_abandoned(path.parent)
        with atomic(path) as partial, partial.open("wb") as file:
            np.savez(file, about=np.frombuffer(text, np.uint8), **arrays)


def read_model(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"no such model file: {path}")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            about = json.loads(arrays["about"].tobytes())
            if about["kind"] != KIND:
                raise ValueError("it is of another kind")
            if about["format"] > FORMAT:
                raise InputError(f"{path} is from annobench {about['version']}; upgrade to read it")
            return Model(**{name: about[name] for name in _FIELDS}, cells=_cells(arrays, about))
    except (InputError, MemoryError, PermissionError):
        raise
    except Exception as error:  # on a damaged file, parsers raise anything
        cause = "a checksum or its layout is wrong"
        if not isinstance(error, zipfile.BadZipFile | zlib.error):
            cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"{path} is damaged, or is no annobench model ({cause}). Copy it or train it again."
        ) from error


def _cells(arrays: Any, about: dict[str, Any]) -> AnnData:
    labels = pd.Categorical.from_codes(arrays["cell_type"], about["types"])
    obs = pd.DataFrame({"cell_type": labels}).rename(index=lambda row: f"reference{row}")
    if "group" in arrays:
        obs["group"] = pd.Categorical(arrays["group"].astype(str))
    indices, indptr = (arrays[name].astype(np.int32) for name in ("indices", "indptr"))
    shape = len(obs), len(about["genes"])
    counts = sparse.csr_matrix((arrays["data"].astype(np.float32), indices, indptr), shape)
    counts.check_format()
    if labels.isna().any() or not (np.isfinite(counts.data).all() and (counts.data > 0).all()):
        raise ValueError("it has impossible values")
    obsm = {name: arrays[f"embedding{number}"] for number, name in enumerate(about["embeddings"])}
    uns = {"values": about["values"]} if about["values"] else {}
    return AnnData(counts, obs, pd.DataFrame(about["var"], about["genes"]), uns, obsm=obsm)


def _narrow(values: np.ndarray) -> np.ndarray:
    """In the smallest type that loses nothing."""
    narrow = values.astype(np.min_scalar_type(int(values.max(initial=0))))
    return narrow if narrow.itemsize < values.itemsize and (narrow == values).all() else values
