"""One offline page about labelled samples, of which it draws a few thousand cells."""

from base64 import b64encode
from importlib import metadata
from io import BytesIO
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from anndata import AnnData
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib import rc_context
from matplotlib.figure import Figure

from annobench.annotation import pictures
from annobench.annotation.labelling import Annotation, Labeller
from annobench.annotation.summary import counts_by_type
from annobench.methods.contract import Markers
from annobench.project import PACKAGE
from annobench.support.figure_style import RC
from annobench.support.files import atomic

DRAWN_CELLS = 4000
PIXELS_PER_INCH = 140


class Report:
    def __init__(self, labeller: Labeller, n_samples: int) -> None:
        self._labeller, self._drawn_each = labeller, max(50, DRAWN_CELLS // n_samples)
        self._samples: dict[str, dict] = {}
        self._cells: dict[str, AnnData] = {}
        self._first: tuple[AnnData | None, Markers | None] | None = None
        self.failures: dict[str, str] = {}

    def add(self, name: str, annotation: Annotation) -> None:
        self._samples[name] = annotation.record | {"counts": counts_by_type(annotation.table)}
        cells = annotation.sample
        rows = np.random.default_rng(0).permutation(cells.n_obs)[: self._drawn_each]
        self._cells[name] = cells[rows].copy()
        self._first = self._first or (annotation.reference, annotation.markers)

    def write(self, path: Path) -> None:
        assert self._first is not None
        cells = anndata.concat(
            self._cells, join="outer", label="sample", index_unique="-", merge="first"
        )
        counts = {name: sample["counts"] for name, sample in self._samples.items()}
        composition = pd.DataFrame({name: one["cells"] for name, one in counts.items()}).fillna(0)
        totals = pd.concat(counts.values()).groupby(level=0, sort=False).sum().astype(int)
        totals = totals.sort_values("cells", ascending=False, kind="stable")
        with rc_context(RC):
            colours = pictures.type_colours(totals.index)
            figures = {
                "maps": pictures.maps(cells, colours),
                "composition": [pictures.composition(composition, colours)],
                "markers": pictures.marker_dots(cells, *self._first, totals.index),
            }
            images = {name: [*map(_image, drawn)] for name, drawn in figures.items()}
        templates = Environment(
            loader=FileSystemLoader([Path(__file__).parent, PACKAGE / "bench/report/templates"]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["number"] = "{:,}".format
        page = templates.get_template("report.html").render(
            labeller=self._labeller,
            samples=self._samples,
            failures=self.failures,
            totals=totals,
            drawn=cells.n_obs,
            images=images,
            version=metadata.version("annobench"),
        )
        with atomic(path) as partial:
            partial.write_text(page, encoding="utf-8")


def _image(figure: Figure) -> dict:
    stream = BytesIO()
    figure.savefig(stream, format="png", dpi=170)
    width = round(figure.get_figwidth() * PIXELS_PER_INCH)
    return {"data": b64encode(stream.getvalue()).decode(), "width": width}
