"""The figures of the MACA paper (Xu et al. 2022). Each is drawn only if the study has its data."""

from annobench.bench.papers.maca2022.figures import costs, curves, names, tables
from annobench.bench.report.drawing import Painter

FIGURES: list[Painter] = [
    tables.table_1,
    curves.markers_expressed,
    curves.consensus,
    curves.votes,
    costs.time_memory,
    tables.svm,
    names.confusion,
    curves.resolution,
    names.composition,
    costs.parts,
    names.ontology,
]
