from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from made_up_study import cells_of, run, write_study
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba
from matplotlib.text import Text

from annobench.bench.papers.huang2021.figures import (
    FIGURES,
    comparison,
    ranks,
    rare_unknown,
    series,
)
from annobench.bench.report import gallery
from annobench.bench.report.figures import confusion, costs
from annobench.bench.report.figures.by_experiment import experiment_figure
from annobench.methods.record import built_in_methods
from annobench.support.figure_style import FAILED_GREY, RC, looks, short_names

FAILED = {"status": "failed", "reason": "boom"}


@pytest.fixture(autouse=True)
def _style():
    with rc_context(RC):
        yield


def names(labels):
    return [label.get_text() for label in labels]


def cells(axes):
    """(row, column) -> (text, is grey) of a heatmap."""
    mesh, rows = axes.collections[0], names(axes.get_yticklabels())
    colours = mesh.to_rgba(mesh.get_array())
    places = {text.get_position(): text.get_text() for text in axes.texts}
    return {
        (rows[row], column): (text, tuple(colours[row, round(column)]) == to_rgba(FAILED_GREY))
        for (column, row), text in places.items()
    }


def line(axes, method):
    [found] = [one for one in axes.lines if one.get_label() == method]
    return found


def test_figure_1_shows_failures_in_grey_and_marks_partial_ones(tmp_path):
    runs = [
        run("intra", "cp-py", 0.8, task="fold 1"),
        run("intra", "cp-py", 0.6, task="fold 2"),
        run("intra", "rpc-py", 0.9, task="fold 1"),
        run("intra", "rpc-py", task="fold 2", **FAILED),
        run("intra", "scid-py", task="fold 1", status="timeout"),
        run("intra", "scina-py", task="fold 1", status="not_installed"),
    ]
    [drawing] = comparison.huang_1(write_study(tmp_path, runs))
    axes = drawing.figure.axes[0]
    assert cells(axes) == {
        ("cp-py", 0): (".70", False),
        ("rpc-py", 0): (".45†", False),
        ("scid-py", 0): ("time", True),
    }
    assert names(axes.get_yticklabels()) == ["cp-py", "rpc-py", "scid-py"]


@pytest.mark.parametrize(("datasets", "marks"), [(6, ["*1 (1)"]), (5, [])])
def test_wilcoxon_marks_need_six_datasets(tmp_path, datasets, marks):
    runs = [
        run("intra", method, score - number / 100 * gap, f"d{number}")
        for number in range(datasets)
        for method, score, gap in (("cp-py", 0.9, 1), ("rpc-py", 0.8, 2))
    ]
    [drawing] = comparison.huang_1(write_study(tmp_path, runs))
    assert names(drawing.figure.axes[1].texts) == marks


def test_numbered_figures_show_one_implementation_of_the_papers_methods(tmp_path):
    methods = ["cp-py", "rpc-py", "cp-r", "svm"]
    results = write_study(tmp_path, [run("inter", method) for method in methods])
    [numbered], [full] = comparison.huang_1(results), experiment_figure(results, "inter")
    assert names(numbered.figure.axes[0].get_yticklabels()) == methods[:2]
    assert numbered.basis.startswith("Shows Python ports (not the original packages).")
    assert names(full.figure.axes[0].get_yticklabels()) == methods
    assert "original packages: cp-r" in full.basis


def test_a_users_method_is_shown_and_ranked_among_the_papers(tmp_path):
    scores = {"cp-py": 0.8, "svm": 0.95, "mine": 0.9}
    results = write_study(tmp_path, [run("inter", *entry) for entry in scores.items()])
    [first], [sixth] = comparison.huang_1(results), ranks.huang_6(results)
    assert names(first.figure.axes[0].get_yticklabels()) == ["mine", "cp-py"]
    assert names(first.figure.axes[1].get_yticklabels()) == ["", "3"]  # the places in the paper
    assert cells(sixth.figure.axes[0])["Between datasets", 1][0] == "2"


def test_without_the_papers_methods_figures_show_what_ran(tmp_path):
    results = write_study(tmp_path, [run("inter", "mine"), run("inter", "svm", 0.5)])
    [first], [sixth] = comparison.huang_1(results), ranks.huang_6(results)
    assert names(first.figure.axes[0].get_yticklabels()) == ["mine", "svm"]
    assert names(sixth.figure.axes[0].get_xticklabels()) == ["mine", "svm"]


@pytest.mark.parametrize(("size", "is_reduced"), [(10000, False), (9999, True)])
def test_a_figure_says_when_it_is_smaller_than_the_papers(tmp_path, size, is_reduced):
    sizes = {"simulated_cells": size, "simulated_genes": 20000}
    runs = [run("class_number", "cp-py", level="10", **sizes)]
    [drawing] = FIGURES[1](write_study(tmp_path, runs))
    assert f"{size:,} query cells, 20,000 genes, 1 repeat" in drawing.basis
    assert ("reduced (paper: 10,000 cells)" in drawing.basis) == is_reduced


def test_levels_rise_and_a_failed_level_is_a_gap(tmp_path):
    runs = [
        run("genes", "cp-py", score, task=level, level=level, kind="genes", **columns)
        for level, score, columns in (("10000", 0.8, {}), ("15000", 0.9, {}), ("5000", 0, FAILED))
    ]
    [drawing] = series.huang_3(write_study(tmp_path, runs))
    axes = drawing.figure.axes[0]
    assert names(axes.get_xticklabels()) == ["5000", "10000", "15000"]
    np.testing.assert_equal(line(axes, "cp-py").get_ydata(), [np.nan, 0.8, 0.9])


def test_a_type_that_one_draw_leaves_empty_is_scored_on_the_other_draws(tmp_path):
    runs = [
        run("rare_types", "cp-py", 1, task="seed 1"),
        run("rare_types", "cp-py", 0.5, task="seed 2"),
    ]
    draws = cells_of(runs[:1], {"big": 90, "rare": 4}), cells_of(runs[1:], {"big": 90})
    types = pd.concat(draw["types"] for draw in draws)
    [drawing] = rare_unknown.huang_4(write_study(tmp_path, runs, types=types))
    axes = drawing.figure.axes[1]
    assert names(axes.get_xticklabels()) == ["big (90)", "rare (2)"]
    assert list(line(axes, "cp-py").get_ydata()) == [0.75, 1]


def test_timed_and_forked_runs_never_share_a_figure(tmp_path):
    runs = [
        run("scaling", "cp-py", launch="fresh", wall_s=30, method_s=20),
        run("scaling", "cp-py", task="large", launch="fresh", query_cells=900, wall_s=99, **FAILED),
        run("inter", "cp-py", wall_s=3, method_s=2),
    ]
    results = write_study(tmp_path, runs)
    [timed] = series.huang_5(results)
    np.testing.assert_equal(line(timed.figure.axes[0], "cp-py").get_ydata(), [20, np.nan])
    assert not list(costs.time_memory(results))
    results = write_study(tmp_path, runs[2:])
    [forked] = costs.time_memory(results)
    assert list(forked.figure.axes[0].collections[0].get_offsets()[:, 0]) == [2]
    assert not list(series.huang_5(results))


def test_a_ports_cost_is_never_shown_as_its_tools(tmp_path):
    timed = {"launch": "alone", "method_mb": 50}
    runs = [run("scaling", "cp-py", **timed), run("scaling", "rpc-py", **timed)]
    results = write_study(tmp_path, [*runs, run("scaling_packages", "cp-r", method_s=9, **timed)])
    [fifth], [sixth] = series.huang_5(results), ranks.huang_6(results)
    ports, packages, _legend = fifth.figure.subfigs
    assert "not the original tools" in ports.get_suptitle()
    assert [one.get_label() for one in ports.axes[0].lines] == ["cp-py", "rpc-py"]
    assert list(line(packages.axes[0], "cp-r").get_ydata()) == [9]
    rows = names(sixth.figure.axes[0].get_yticklabels())
    assert rows == ["Time (ports, not the tools)", "Memory (ports, not the tools)"]


def test_the_rank_heatmap_tells_failure_from_absence(tmp_path):
    runs = [run("inter", "cp-py"), run("inter", "rpc-py", **FAILED), run("intra", "cp-py")]
    [drawing] = ranks.huang_6(write_study(tmp_path, runs))
    shown = cells(drawing.figure.axes[0])
    assert len([column for _, column in shown if column % 1 == 0]) == 2 * 2  # no row is blank
    assert shown["Between datasets", 0.34][0] == "3"  # CP's place in the paper
    assert shown["Between datasets", 0] == ("1", False)
    assert shown["Between datasets", 1] == ("2†", True)
    assert shown["Within datasets", 1][0] == "–"


def test_the_repairs_show_the_repaired_runs_alone(tmp_path):
    runs = [run("rare_types", "cp-py", 1), run("rare_types_apart", "cp-py", 0.5)]
    [drawing] = rare_unknown.repairs(write_study(tmp_path, runs))
    assert list(line(drawing.figure.axes[0], "cp-py").get_ydata()) == [0.5, 0.5]


def test_confusion_rows_are_shares_of_the_true_type(tmp_path):
    results = write_study(tmp_path, [run("inter", "cp-py", 0.75)], with_cells=True)
    [drawing] = confusion.of_the_best(results)
    axes = drawing.figure.axes[0]
    assert names(axes.get_xticklabels()) == ["alpha", "beta", "(no type)"]
    assert axes.collections[0].get_array().tolist() == [[0.75, 0, 0.25], [0, 0.75, 0.25]]


def test_a_users_method_is_in_every_figure_though_it_is_last_and_ran_little(tmp_path):
    others = ["cp-py", "rpc-py", "svm", "knn"]
    runs = [run(name, method) for name in ("inter", "intra", "more") for method in others]
    results = write_study(tmp_path, [*runs, run("inter", "mine", 0.2)], with_cells=True)
    drawings = {one.name: one for one in gallery.drawings(results)}
    for name in ("overview", "confusion", "time-memory", "huang-1", "huang-6"):
        assert any("mine" in text for text in names(drawings[name].figure.findobj(Text))), name


def test_many_datasets_go_down_the_page(tmp_path):
    runs = [run("inter", "svm", dataset=f"pair {number}") for number in range(30)]
    [drawing] = experiment_figure(write_study(tmp_path, runs), "inter")
    assert len(drawing.figure.axes[0].get_yticklabels()) == 30


def test_a_series_on_many_datasets_shows_their_mean(tmp_path):
    runs = [
        run("depth", "svm", score + number / 100, f"d{number}", level, level=level, kind="reads")
        for number in range(5)
        for level, score in (("0.1", 0.5), ("0.5", 0.8))
    ]
    [drawing] = experiment_figure(write_study(tmp_path, runs), "depth")
    assert len(drawing.figure.axes) == 3
    assert list(line(drawing.figure.axes[0], "svm").get_ydata()) == pytest.approx([0.52, 0.82])


def test_a_tool_has_one_colour_and_tools_differ():
    methods = {name: spec.model_dump() for name, spec in built_in_methods().items()}
    methods |= {f"own-{number}": {"tool": ""} for number in range(30)}
    style = looks(methods)
    assert style["cp-py"].colour == style["cp-r"].colour
    assert style["cp-py"].dashes != style["cp-r"].dashes
    assert len(set(style.values())) == len(methods)


def test_shortened_names_still_differ():
    long = [
        f"CD4-positive, alpha-beta {state} T cell of the blood" for state in ("memory", "naive")
    ]
    assert len(set(short_names(long))) == 2
    assert len(short_names(long[:1])[0]) <= 30


def test_thirty_methods_do_not_overlap(tmp_path):
    runs = [run("inter", f"a method with a long name, number {number}") for number in range(30)]
    [drawing] = comparison.huang_1(write_study(tmp_path, runs))
    FigureCanvasAgg(drawing.figure).draw()
    axes = drawing.figure.axes[0]
    boxes = [text.get_window_extent() for text in [*axes.get_yticklabels(), *axes.texts]]
    assert len(boxes) == 60
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_users_names_stay_text_and_get_files_of_their_own(tmp_path):
    method = r"_$\frac$"
    runs = [run(name, method, level="$x^$") for name in ("../a b", "../A b")]
    results = write_study(tmp_path, runs)
    [first], [second] = (experiment_figure(results, name) for name in results.experiments)
    gallery.save(first, tmp_path / "figures")
    assert {method, "$x^$"} <= set(names(first.figure.findobj(Text)))
    assert first.name.lower() != second.name.lower()
    assert (tmp_path / "figures" / f"{first.name}.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("experiment", "columns"),
    [
        ("inter", {}),
        ("aligned", {"kind": "aligned"}),
        ("rare_types", {}),
        ("rare", {"kind": "rare", "level": "5", "rare_type": "alpha"}),
        ("unknown", {"kind": "unknown", "level": "2"}),
        ("variable_genes", {"variant": "n_genes=100"}),
        ("scaling", {"launch": "fresh"}),
        ("scaling", {"launch": "forked"}),
        ("variable_genes", {}),
    ],
)
def test_an_experiment_in_which_every_run_failed_is_still_drawn(tmp_path, experiment, columns):
    results = write_study(tmp_path, [run(experiment, "cp-py", **FAILED, **columns)])
    assert {drawing.name for drawing in gallery.drawings(results)} - {"huang-6"}


def test_the_pdf_has_no_title_and_the_png_has(tmp_path, monkeypatch):
    [drawing] = comparison.huang_1(write_study(tmp_path, [run("inter", "cp-py")]))
    titled = {}

    def note(path, **_):
        titled[path.suffix] = any("Figure 1" in text for text in names(drawing.figure.texts))

    monkeypatch.setattr(drawing.figure, "savefig", note)
    gallery.save(drawing, tmp_path)
    assert titled == {".pdf": False, ".png": True}
