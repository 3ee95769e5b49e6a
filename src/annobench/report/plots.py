"""The kinds of panel that figures are built from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap, Normalize
from matplotlib.figure import SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from annobench.report.style import FAILED_GREY, SCORE_COLOURS, Look, label_columns, short

Looks = Mapping[str, Look]

ROW_HEIGHT = 0.14  # inches, for a line of text in a heatmap or a legend
SCORE_SCALE = Normalize(0, 1)
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_PAGE_LETTERS = 125  # that fit across a page


def score_colours() -> Colormap:
    return colormaps[SCORE_COLOURS].with_extremes(bad=FAILED_GREY)


def two_places(score: float) -> str:
    return f"{score:.2f}".replace("0.", ".").replace("1.00", "1").replace("-.00", ".00")


def heatmap(
    axes: Axes,
    values: pd.DataFrame,
    texts: pd.DataFrame | None = None,
    scale: Normalize = SCORE_SCALE,
    absent: pd.DataFrame | None = None,
    reverse: bool = False,
    size: float = 5.5,
) -> QuadMesh:
    """A missing value is grey, or blank where `absent`. Cell centres lie on whole numbers."""
    rows, columns = values.shape
    colours = score_colours().reversed() if reverse else score_colours()
    numbers = np.ma.masked_invalid(values.to_numpy(float))
    edges = (np.arange(count + 1) - 0.5 for count in (columns, rows))
    mesh = axes.pcolormesh(*edges, numbers, cmap=colours, norm=scale, ec="white", lw=0.3)
    if absent is not None:
        for row, column in np.argwhere(absent.to_numpy()):
            blank = Rectangle((column - 0.5, row - 0.5), 1, 1, fc="white", ec="#eeeeee", lw=0.3)
            axes.add_artist(blank).set_in_layout(False)
    if texts is not None:
        is_dark = colours(scale(numbers))[..., :3] @ _LUMINANCE < 0.5
        for (row, column), text in np.ndenumerate(texts.to_numpy()):
            if text:
                ink = "white" if is_dark[row, column] else "black"
                place = {"ha": "center", "va": "center_baseline", "in_layout": False}
                axes.text(column, row, text, color=ink, size=size, **place)
    axes.set_ylim(rows - 0.5, -0.5)
    axes.set_yticks(range(rows), [short(name) for name in values.index])
    label_columns(axes, values.columns)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return mesh


def box(
    axes: Axes,
    values: pd.Series,
    position: float,
    colour: str,
    width: float = 0.65,
    across: bool = False,
    filled: bool = True,
) -> None:
    """Quartiles and the whole range, with every value as a dot."""
    values = values.dropna()
    if values.empty:
        return
    least, lower, median, upper, most = values.quantile([0, 0.25, 0.5, 0.75, 1])
    near, far = position - width / 2, position + width / 2

    def placed(sideways: Sequence[float], along: Sequence[float]) -> tuple[Sequence[float], ...]:
        return (along, sideways) if across else (sideways, along)

    outline = placed([near, far, far, near], [lower, lower, upper, upper])
    axes.fill(*outline, fc=(colour, 0.45 if filled else 0), ec=colour, lw=0.6)
    strokes = placed(
        [near, far, np.nan, position, position, np.nan, position, position],
        [median, median, np.nan, least, lower, np.nan, upper, most],
    )
    axes.plot(*strokes, color=colour, lw=0.9, solid_capstyle="butt")
    axes.plot(*placed([position] * len(values), list(values)), ".", color=colour, ms=2.5, mew=0)


def method_boxes(
    axes: Axes, runs: pd.DataFrame, column: str, order: list[str], looks: Looks
) -> None:
    """One box for each method. A grey band says how many of its runs failed."""
    for position, method in enumerate(order):
        own = runs[runs["method"] == method]
        box(axes, own[column], position, looks[method].colour)
        if failed := (own["status"] != "ok").sum():
            axes.axvspan(position - 0.45, position + 0.45, color=FAILED_GREY, alpha=0.4, lw=0)
            note = f"{failed} of {len(own)} failed"
            place = axes.get_xaxis_transform()
            axes.text(position, 0.06, note, transform=place, rotation=90, ha="center", size=5.5)
    axes.set_xlim(-0.6, len(order) - 0.4)
    label_columns(axes, order)
    score_axis(axes, runs[column])


def score_axis(axes: Axes, scores: pd.Series) -> None:
    """From zero to one, and lower only for an ARI that is."""
    axes.set_ylim(min(0, scores.fillna(0).min()) - 0.04, 1.04)


def method_lines(
    axes: Axes,
    runs: pd.DataFrame,
    place_of: Callable[[pd.DataFrame, float], pd.Series],
    column: str,
    looks: Looks,
) -> None:
    """Mean and SD of the runs that finished. A hollow marker: some failed; a gap: all did.

    `place_of` gives the x of a method's runs; its second argument, from -1 to 1, is the method's.
    """
    methods = runs["method"].unique()
    offsets = np.linspace(-1, 1, len(methods)) if len(methods) > 1 else [0]
    for method, offset in zip(methods, offsets, strict=True):
        own, look = runs[runs["method"] == method], looks[method]
        points = own[column].groupby(place_of(own, offset)).agg(["mean", "std", "count", "size"])
        axes.vlines(
            points.index,
            points["mean"] - points["std"],
            points["mean"] + points["std"],
            color=look.colour,
            lw=0.6,
        )
        axes.plot(points["mean"], color=look.colour, ls=look.dashes, lw=0.9, label=method)
        is_whole = points["count"] == points["size"]
        for shown, face in ((is_whole, look.colour), (~is_whole, "white")):
            marks = points["mean"][shown]
            axes.plot(marks, ls="", marker=look.marker, mec=look.colour, mfc=face, mew=0.6, ms=3.5)


def level_lines(
    axes: Axes,
    runs: pd.DataFrame,
    levels: Sequence[str],
    column: str,
    looks: Looks,
    whole_page: bool = False,
) -> None:
    """`method_lines` over evenly spaced levels, set a little apart so that ties stay visible."""
    places = {level: place for place, level in enumerate(levels)}
    method_lines(
        axes, runs, lambda own, offset: own["level"].map(places) + offset / 7, column, looks
    )
    label_levels(axes, levels, whole_page)
    score_axis(axes, runs[column])


def label_levels(axes: Axes, levels: Sequence[str], whole_page: bool = False) -> None:
    room = _PAGE_LETTERS if whole_page else _PAGE_LETTERS // 4
    if (max(map(len, levels)) + 1) * len(levels) > room:
        label_columns(axes, levels)
    else:
        axes.set_xticks(range(len(levels)), levels)
    axes.set_xlim(-0.4, len(levels) - 0.6)


def _legend_columns(methods: Sequence[str]) -> int:
    return min(5, _PAGE_LETTERS // (max(len(short(name)) for name in methods) + 9))


def legend_height(methods: Iterable[str]) -> float:
    names = list(dict.fromkeys(methods))
    return ROW_HEIGHT * (ceil(len(names) / _legend_columns(names)) + 1)


def method_legend(strip: SubFigure, methods: Iterable[str], looks: Looks) -> None:
    names = list(dict.fromkeys(methods))
    handles = [
        Line2D([], [], color=look.colour, marker=look.marker, ls=look.dashes)
        for look in (looks[name] for name in names)
    ]
    labels, columns = [short(name) for name in names], _legend_columns(names)
    strip.legend(handles, labels, loc="center", ncols=columns, handlelength=3)
