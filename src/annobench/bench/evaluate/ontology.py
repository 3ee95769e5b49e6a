"""Are the names right? Maps the authors' and the methods' names to the Cell Ontology."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

import pandas as pd
from cellxgene_ontology_guide.supported_versions import CXGSchema

from annobench.bench.statistics.runs import RUN, trait
from annobench.labels.ontology_names import NAMES

CASE = ["dataset", "markers", "method"]
# How a method's label relates to the authors'. Every cell has exactly one of these.
RELATIONS = [
    *("exact", "ancestor", "descendant", "unrelated", "unassigned"),
    *("label_unmapped", "truth_unmapped"),
]


def plain(name: str) -> str:
    """Without case, punctuation, plurals or the word "cell". The signs of `CD4+ CD8-` stay."""
    words = re.findall(r"[^\W_]+(?:\+|-(?![^\W_]))?", name.casefold())
    words = [word.removesuffix("s") if len(word) > 3 else word for word in words]
    return " ".join(word for word in words if word != "cell")


class CellOntology:
    """The release that comes with cellxgene-ontology-guide, and the user's own names."""

    def __init__(self, own_names: Mapping[str, str | None]) -> None:
        schema = CXGSchema()
        self.release: str = schema.supported_ontologies["CL"]["version"]
        self.terms = schema.ontology("CL")
        self._own_names = own_names
        self._own_plain = {plain(name): term for name, term in own_names.items()}
        labels, synonyms = defaultdict(set), defaultdict(set)
        for term, facts in self.terms.items():
            if term.startswith("CL:") and not facts["deprecated"]:
                labels[plain(facts["label"])].add(term)
                for synonym in facts.get("synonyms", []):
                    synonyms[plain(synonym)].add(term)
        built_in = {plain(name): {term} for term, names in NAMES.items() for name in names}
        self._lookups = {"model-labelled": built_in, "label": labels, "synonym": synonyms}

    def find(self, name: str, given_ids: Mapping[str, str]) -> tuple[str | None, str]:
        """A name's term, if it has one, and who says so. `given_ids` are a marker file's."""
        key = plain(name)
        if name in self._own_names or (key and key in self._own_plain):
            own = self._own_names.get(name, self._own_plain[key])
            return self._current(own), "config"
        if term := self._current(given_ids.get(name)):
            return term, "marker file"
        if term := self._current(name.strip().replace("_", ":")):
            return term, "id"
        for source, lookup in self._lookups.items():
            if key and key in lookup:
                first, *others = lookup[key]
                return (None, "ambiguous") if others else (self._current(first), source)
        return None, "not found"

    def _current(self, term: str | None) -> str | None:
        """An obsolete term gives way to its replacement."""
        if term not in self.terms:
            return None
        facts = self.terms[term]
        return self._current(facts.get("replaced_by")) if facts["deprecated"] else term

    def relation(self, truth: str | None, label: str | None) -> str:
        """What the term of a method's label is to the term of the authors' label."""
        if truth is None:
            return "truth_unmapped"
        if label is None:
            return "label_unmapped"
        if label == truth:
            return "exact"
        if label in self.terms[truth]["ancestors"]:
            return "ancestor"
        return "descendant" if truth in self.terms[label]["ancestors"] else "unrelated"


@cache
def _ontology(own_names: tuple[tuple[str, str | None], ...]) -> CellOntology:
    return CellOntology(dict(own_names))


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
        ontology, markers, terms = _ontology(tuple(own_names.items())), pairs["markers"].iloc[0], {}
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
