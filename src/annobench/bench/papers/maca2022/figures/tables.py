"""The figures that are tables of numbers: Table 1, and the SVM's accuracies."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes

from annobench.bench.papers.maca2022 import published
from annobench.bench.papers.maca2022.figures.common import dataset_names, drawing
from annobench.bench.report.drawing import Drawing
from annobench.bench.report.plots import ROW_HEIGHT, heatmap, two_places
from annobench.bench.report.results import Results
from annobench.support.figure_style import label_columns, new_figure, short, title_panel

AUTHORS = ("", "authors' labels", "default")
SETTINGS = {
    "pliner": "PlinerScore",
    "aucell": "AUCell",
    "cim": "CIM",
    "ding": "DingScore",
    "best": "best resolution",
    "mean": "mean of resolutions",
}
_ROW = ["markers", "method", "setting"]
_COLUMN_WIDTH = 0.21  # inches
_LEAST_PANEL_WIDTH = 1.2
_NAMES_WIDTH, _NAMES_HEIGHT = 2.3, 1.3


def table_1(results: Results) -> Iterator[Drawing]:
    table = results.table("maca_table_1")
    if table.empty or not (table["status"] == "ok").any():
        return
    table = table[table["status"] != "not_installed"]
    absent = _wide(table.assign(ran=1), "ran", "published_nmi").isna()
    width = max(_LEAST_PANEL_WIDTH, absent.shape[1] * _COLUMN_WIDTH + 0.1)
    figure = new_figure((len(absent) + 1) * ROW_HEIGHT + _NAMES_HEIGHT, _NAMES_WIDTH + 3 * width)
    titles = {"ari": "ARI", "nmi": "NMI", "types": "Types"}
    for axes, letter, measure in zip(figure.subplots(1, 3), "ABC", titles, strict=True):
        values = _wide(table, measure, f"published_{measure}")
        # Only a run that failed is grey, not a value that the paper leaves out.
        blank = absent | (values.isna() & [is_paper for _, is_paper in values.columns])
        values.loc[AUTHORS, :], blank.loc[AUTHORS, :] = None, measure != "types"
        if measure == "types":
            authors = _authors_types(table, values.columns)
            values.loc[AUTHORS, :] = authors
            ratio = values / authors
            texts = values.map(lambda count: f"{count:.0f}", na_action="ignore")
            values = ratio.where(ratio < 1, 1 / ratio)
        else:
            texts = values.map(two_places, na_action="ignore")
        heatmap(
            axes, values, texts.astype(object).where(texts.notna(), ""), absent=blank.astype(bool)
        )
        _label_rows(axes, values.index, named=letter == "A")
        _label_table_columns(axes, results, table, values.columns)
        title_panel(axes, letter, titles[measure])
    caption = (
        "Agreement with the authors' labels. A column in italics is the paper's result on the full "
        "dataset, beside ours. The colour of a number of types says how near it is to the "
        "authors'. scCATCH's best resolution is chosen by its ARI. Grey: the run gave no result."
    )
    title = "Annotation from marker databases (Xu et al., Table 1)"
    yield drawing(results, table, figure, "table-1", title, caption)


def _wide(table: pd.DataFrame, ours: str, theirs: str) -> pd.DataFrame:
    """Columns are (dataset, whether the values are the paper's)."""
    rows = table[_ROW].drop_duplicates()
    orders = {key: pd.Index(rows[key].unique()) for key in _ROW} | {
        "setting": pd.Index([*SETTINGS])
    }
    rows = rows.sort_values(_ROW, key=lambda names: orders[names.name].get_indexer(names))
    columns = {}
    for dataset, own in table.set_index(_ROW).groupby("dataset", sort=False):
        columns[dataset, False] = own[ours]
        if own["published_nmi"].notna().any():
            columns[dataset, True] = own[theirs]
    return pd.concat(columns, axis=1).reindex(pd.MultiIndex.from_frame(rows)).astype(float)


def _authors_types(table: pd.DataFrame, columns: pd.Index) -> list[float]:
    known = table.drop_duplicates("dataset").set_index("dataset")
    theirs = known["paper_dataset"].map(published.AUTHORS_TYPES)
    return [(theirs if is_paper else known["authors_types"])[name] for name, is_paper in columns]


def _label_table_columns(
    axes: Axes, results: Results, table: pd.DataFrame, columns: pd.Index
) -> None:
    shown = dataset_names(results)
    entries = dict(zip(table["dataset"], table["paper_dataset"], strict=True))
    label_columns(
        axes,
        [
            f"paper: {published.DATASETS[entries[name]]}" if is_paper else shown[name]
            for name, is_paper in columns
        ],
    )
    for label, (_, is_paper) in zip(axes.get_xticklabels(), columns, strict=True):
        label.set(style="italic" if is_paper else "normal", rotation=60)


def _label_rows(axes: Axes, rows: pd.Index, named: bool = True) -> None:
    """Rows are (marker set, method, setting). A line parts the marker sets."""
    names = []
    for markers, method, setting in rows:
        name = short(method)
        if setting != "default":
            name += f", {SETTINGS.get(setting, setting)}"
        names.append(f"{short(markers)}: {name}" if markers else name)
    axes.set_yticks(range(len(rows)), names if named else [""] * len(rows))
    for place in range(1, len(rows)):
        if rows[place][0] != rows[place - 1][0]:
            axes.axhline(place - 0.5, color="white", lw=2.5)


def svm(results: Results) -> Iterator[Drawing]:
    table = results.table("maca_svm")
    if table.empty:
        return
    table = table.assign(setting="default", published_nmi=None)
    authors = table.groupby("dataset", sort=False)["authors_accuracy"].first()
    titles = {"accuracy": "Accuracy of the SVM", "largest_class": "Largest class"}
    width = max(_LEAST_PANEL_WIDTH + 0.4, len(authors) * (_COLUMN_WIDTH + 0.03))
    rows = len(table[_ROW].drop_duplicates()) + 1
    figure = new_figure(rows * ROW_HEIGHT + _NAMES_HEIGHT, _NAMES_WIDTH + 2 * width)
    shown = dataset_names(results)
    for axes, letter, measure in zip(figure.subplots(1, 2), "AB", titles, strict=True):
        values = _wide(table, measure, "published_nmi").droplevel(1, axis=1)
        values.loc[AUTHORS, :] = authors if measure == "accuracy" else None
        texts = values.map(lambda share: "" if pd.isna(share) else two_places(share))
        heatmap(axes, values.rename(columns=shown), texts, absent=values.isna())
        _label_rows(axes, values.index, named=letter == "A")
        title_panel(axes, letter, titles[measure])
    caption = (
        "(A) Five-fold accuracy of a linear SVM that learns each method's labels from expression. "
        "It says that the labels are consistent, not that they are right. (B) The share of cells "
        "with the commonest label, which guessing would reach. Blank: no result, or only one label."
    )
    title = "How well an SVM learns each method's labels (Xu et al., Table S4)"
    yield drawing(results, table, figure, "svm", title, caption)
