"""Labels as other programs read them."""

from pathlib import Path

import pandas as pd

from annobench.annotation.colours import NO_TYPE_GREY, colours_of
from annobench.annotation.result import Annotation
from annobench.annotation.summary import NO_TYPE
from annobench.errors import InputError, setting, unknown_name

CELLXGENE_COLUMN = "cell_type_ontology_term_id"
_FORBIDDEN_BY_CELLXGENE = ["CL:0000255", "CL:0000257", "CL:0000548"]


def _for_loupe(annotation: Annotation, key: str) -> pd.DataFrame:
    """Loupe takes each further column as a category, so numbers stay out."""
    names = {"label": key, "broad": f"{key}_broad", "status": f"{key}_status"}
    names["cluster_label"] = f"{key}_cluster"
    columns = (
        annotation.table.filter(list(names)).rename(columns=names).astype(object).fillna(NO_TYPE)
    )
    return columns.rename_axis("Barcode").reset_index()


def _for_xenium(annotation: Annotation, key: str) -> pd.DataFrame:
    labels = annotation.table["label"].astype(object)
    colours = labels.map(colours_of(annotation.types))
    columns = {
        "group": labels.fillna(NO_TYPE),
        "color": colours.astype(object).fillna(NO_TYPE_GREY),
    }
    return pd.DataFrame(columns).rename_axis("cell_id").reset_index()


def cellxgene_terms(table: pd.DataFrame) -> pd.Categorical:
    terms = table["ontology_id"].astype(object)
    is_allowed = terms.notna() & ~terms.isin(_FORBIDDEN_BY_CELLXGENE)
    return pd.Categorical(terms.where(is_allowed, "unknown"))


CSV_FORMATS = {"loupe": _for_loupe, "xenium": _for_xenium}
FORMATS = dict.fromkeys(CSV_FORMATS, ".csv") | {"cellxgene": ".h5ad"}


def check_format(name: str, out: Path | None) -> None:
    if name not in FORMATS:
        raise InputError(unknown_name("format", name, FORMATS))
    if out is None or out.suffix != FORMATS[name]:
        raise InputError(f"the format {name} needs {setting('out')} to be a {FORMATS[name]} file")
