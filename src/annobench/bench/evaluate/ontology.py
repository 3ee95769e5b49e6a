"""Are the names right? Maps the authors' and the methods' names to the Cell Ontology."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from annobench.bench.statistics.runs import RUN, trait
from annobench.labels.ontology import cell_ontology

CASE = ["dataset", "markers", "method"]
# How a method's label relates to the authors'. Every cell has exactly one of these.
RELATIONS = [
    *("exact", "ancestor", "descendant", "unrelated", "unassigned"),
    *("label_unmapped", "truth_unmapped"),
]


def ontology_of_runs(
    tables: Mapping[str, pd.DataFrame],
    summaries: list[dict[str, Any]],
    own: Mapping[str, str | None],
) -> dict[str, pd.DataFrame]:
    """For the plain runs on real data, with a reference or with marker lists."""
    runs = tables["scores"]
    is_plain = trait(runs, "uses_markers") | (trait(runs, "realism") > 0)
    runs = runs[is_plain & runs["simulator"].isna() & runs["variant"].fillna("").eq("")]
    confusion = runs[[*RUN, "markers"]].astype(object).merge(tables["confusion"])
    confusion = confusion.assign(
        markers=confusion["markers"].where(confusion["markers"].notna(), "")
    )
    by = ["experiment", *CASE]
    confusion = confusion.groupby([*by, "truth", "label"], sort=False)["cells"].sum().reset_index()
    ids = {one["name"]: one.get("ontology_ids", {}) for one in summaries}
    return ontology_tables(confusion, ids, own, by)


def ontology_tables(
    confusion: pd.DataFrame,
    given_ids: Mapping[str, Mapping[str, str]],
    own_names: Mapping[str, str | None],
    by: list[str] = CASE,
) -> dict[str, pd.DataFrame]:
    """`ontology` has shares of cells for each run; `ontology_terms` has every name's term.

    In `confusion`, an empty label is "no type". `given_ids` are by marker set.
    """
    shares, names = [], []
    for case, pairs in confusion.groupby(by, sort=False):
        ontology = cell_ontology(tuple(own_names.items()))
        markers, terms = pairs["markers"].iloc[0], {}
        for name in dict.fromkeys(filter(None, [*pairs["truth"], *pairs["label"]])):
            terms[name], source = ontology.find(name, given_ids.get(markers, {}))
            label = ontology.terms.get(terms[name], {}).get("label")
            names.append((markers, name, terms[name], label, source, ontology.release))
        cells = dict.fromkeys(RELATIONS, 0)
        for truth, label, count in pairs[["truth", "label", "cells"]].itertuples(index=False):
            if terms[truth] and not label:
                cells["unassigned"] += count
            else:
                cells[ontology.relation(terms[truth], terms.get(label))] += count
        total = sum(cells.values())
        shares.append((*case, *(count / total for count in cells.values())))
    columns = ["markers", "type", "term", "term_label", "source", "release"]
    return {
        "ontology": pd.DataFrame(shares, columns=[*by, *RELATIONS]),
        "ontology_terms": pd.DataFrame(names, columns=columns).drop_duplicates(),
    }
