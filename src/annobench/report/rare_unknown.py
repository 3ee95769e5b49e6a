"""Rare types and types that the reference lacks: Huang's Figures 4, S4 and S5."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import SubFigure

from annobench.report.figure import Drawing, Results
from annobench.report.plots import (
    Looks,
    box,
    label_levels,
    level_lines,
    levels_height,
    method_boxes,
)
from annobench.report.selection import best_first, counted, of_runs, paper_runs
from annobench.report.series import LINES_CAPTION, level_name, levels_of
from annobench.report.sheet import Row, sheet
from annobench.report.style import METRIC_NAMES, looks, short
from annobench.statistics.runs import PAPER_METRICS, RUN

LEADERS = 5
BOXES_CAPTION = (
    "Each dot is a run; boxes span the quartiles, and whiskers the range. A grey band marks a "
    "method with failed runs, counted above it."
)
_MOST_SIDE_BY_SIDE = 30  # boxes across a page


def huang_4(results: Results) -> Iterator[Drawing]:
    rare, unknown = (paper_runs(results, name) for name in ("rare_types", "unknown"))
    leaders = rare[rare["method"].isin(_by_overall_score(rare)[:LEADERS])]
    heading = f"Accuracy on each type: the best {counted(leaders['method'].nunique(), 'method')}"
    rows = [
        *_population_rows(results, rare),
        *type_rows(results, leaders, heading),
        *unknown_rows(results, unknown[unknown["level"] == "1"]),
    ]
    yield from sheet(results, "huang-4", "Rare and unknown types (Huang et al., Figure 4)", rows)


def huang_s4(results: Results) -> Iterator[Drawing]:
    runs = paper_runs(results, "rare_types")
    order = _by_overall_score(runs)
    overall = {metric: METRIC_NAMES[metric] for metric in ("accuracy", "ari")}
    rows = [
        *_box_rows(results, runs, overall, order, "Scores over all cells", BOXES_CAPTION),
        *type_rows(results, runs[runs["method"].isin(order[:LEADERS])], "The best methods"),
        *type_rows(results, runs[runs["method"].isin(order[LEADERS:])], "The other methods"),
    ]
    yield from sheet(results, "huang-s4", "Rare types, in full (Huang et al., Figure S4)", rows)


def huang_s5(results: Results) -> Iterator[Drawing]:
    runs = paper_runs(results, "unknown")
    rows = unknown_rows(results, runs[runs["level"] == "2"])
    yield from sheet(results, "huang-s5", "Two unknown types (Huang et al., Figure S5)", rows)


def _by_overall_score(runs: pd.DataFrame) -> list[str]:
    return best_first(runs, "accuracy", "ari")


def _type_sizes(results: Results, runs: pd.DataFrame) -> pd.DataFrame:
    """Cells by task and type, largest type first; zero where a draw left a type empty."""
    types = of_runs(results.table("types"), runs)
    sizes = types.groupby(["dataset", "task", "type"])["cells"].first().unstack(fill_value=0)
    return sizes[sizes.mean().sort_values(ascending=False, kind="stable").index]


def _population_rows(results: Results, runs: pd.DataFrame) -> Iterator[Row]:
    if (runs["status"] == "ok").any():
        caption = "The cells of each type in the query, with a dot for each draw."
        sizes = _type_sizes(results, runs)
        height = 1.3 + levels_height(list(sizes.columns), whole_page=True)
        yield Row("Type sizes", caption, height, partial(_sizes, sizes=sizes))


def _sizes(strip: SubFigure, sizes: pd.DataFrame) -> None:
    axes = strip.subplots()
    for position, name in enumerate(sizes):
        box(axes, sizes[name], position, "#555555", 0.4)
    shares = sizes.sum() / sizes.sum().sum()
    if len(shares) <= _MOST_SIDE_BY_SIDE / 2:
        for position, (name, share) in enumerate(shares.items()):
            top = (position, sizes[name].max())
            axes.annotate(f"{share:.2%}", top, (0, 3), textcoords="offset points", ha="center")
    axes.set_yscale("symlog", linthresh=1, linscale=0.4)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set(ylabel="Cells", ylim=(-0.3, sizes.max(axis=None) * 5))
    label_levels(axes, list(sizes.columns), whole_page=True)


def type_rows(results: Results, runs: pd.DataFrame, heading: str) -> Iterator[Row]:
    if not (runs["status"] == "ok").any():
        return
    sizes = _type_sizes(results, results.rows("scores", runs["experiment"].iloc[0]))
    present = sizes.stack().loc[lambda cells: cells > 0].index.to_frame(index=False)
    # A failed run stays, as a missing accuracy for each type that its query held.
    by_type = runs[RUN].merge(present)
    by_type = by_type.merge(results.table("types"), how="left")
    labels = {name: f"{name} ({cells:,.0f})" for name, cells in sizes.mean().items()}
    by_type["level"] = by_type["type"].map(labels)
    style = looks(results.study["methods"])

    def draw(strip: SubFigure) -> None:
        axes = strip.subplots()
        level_lines(axes, by_type, list(labels.values()), "accuracy", style, whole_page=True)
        axes.set(xlabel="Type (mean number of cells)", ylabel="Accuracy on the type")

    caption = (
        "The share of each type's cells that are named rightly, from the largest type to the "
        "rarest; methods are chosen by overall accuracy and ARI. A draw that leaves a type empty "
        f"does not count for that type. {LINES_CAPTION}"
    )
    height = 1.8 + levels_height(list(labels.values()), whole_page=True)
    yield Row(heading, caption, height, draw, runs, needs_legend=True)


def cut_type_rows(results: Results, runs: pd.DataFrame) -> Iterator[Row]:
    """For an experiment that cuts each type in turn: the accuracy on the type that was cut."""
    types = results.table("types").rename(columns={"type": "rare_type", "accuracy": "on_rare"})
    key = [*RUN, "rare_type"]
    caption = f"Accuracy on the type that was made rare, each type in turn. {BOXES_CAPTION}"
    for (dataset, level), own in runs.groupby(["dataset", "level"], sort=False):
        scored = own.join(types.set_index(key)["on_rare"], on=key)
        scored = scored.astype({"on_rare": float})
        order = best_first(scored, "on_rare")
        columns = {"on_rare": "Accuracy on the type"}
        heading = f"{level_name(own)}: {level} ({short(dataset)})"
        yield from _box_rows(results, scored, columns, order, heading, caption)


def unknown_rows(results: Results, runs: pd.DataFrame) -> Iterator[Row]:
    known = {metric: METRIC_NAMES[metric] for metric in PAPER_METRICS}
    rejected = {"unseen_rejected": "Share given no type"}
    for dataset, of_dataset in runs.groupby("dataset", sort=False):
        for level in levels_of(of_dataset):
            own = of_dataset[of_dataset["level"] == level]
            order = best_first(own, *PAPER_METRICS)
            setting = f"{counted(int(level), 'type')} left out of the reference ({short(dataset)})"
            caption = (
                "Types are left out of the reference in turn, and methods may answer “no type”. "
                f"These are the scores on the types that remain. {BOXES_CAPTION}"
            )
            yield from _box_rows(results, own, known, order, f"{setting}: other cells", caption)
            caption = (
                "The share of the unknown cells that get no type, which is the right answer. Read "
                "it with the scores on the other cells: rejecting every cell would score 1 here."
            )
            yield from _box_rows(
                results, own, rejected, order, f"{setting}: unknown cells", caption
            )


def _box_rows(
    results: Results,
    runs: pd.DataFrame,
    columns: dict[str, str],
    order: list[str],
    heading: str,
    caption: str,
) -> Iterator[Row]:
    if runs.empty:
        return
    is_crowded = len(order) * len(columns) > _MOST_SIDE_BY_SIDE
    style = looks(results.study["methods"])
    for shown in [{key: columns[key]} for key in columns] if is_crowded else [columns]:
        draw = partial(_boxes, runs=runs, columns=shown, order=order, style=style)
        height = 1.5 + levels_height(order, whole_page=len(shown) == 1)
        yield Row(heading, caption, height, draw, runs)


def _boxes(
    strip: SubFigure, runs: pd.DataFrame, columns: dict[str, str], order: list[str], style: Looks
) -> None:
    grid = strip.subplots(1, len(columns), squeeze=False)[0]
    for axes, (column, label) in zip(grid, columns.items(), strict=True):
        method_boxes(axes, runs, column, order, style, min(0.65, len(order) * len(columns) / 20))
        label_levels(axes, order, whole_page=len(columns) == 1)
        axes.set_ylabel(label)
