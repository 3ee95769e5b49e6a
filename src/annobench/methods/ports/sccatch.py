"""scCATCH (3.2.2): each cluster gets the type that lists most of the cluster's own markers."""

from numbers import Real

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse
from scipy.stats import mannwhitneyu

from annobench.errors import InputError, NotApplicableError
from annobench.methods.contract import Markers, Prediction
from annobench.methods.ports.sccatch_clusters import seurat_clusters
from annobench.methods.steps.expression import log_normalised
from annobench.methods.steps.marker_sets import MarkerSets
from annobench.support.threads import blocks

LEAST_SHARE = 0.25
LEAST_DIFFERENCE = 0.25
SIGNIFICANCE = 0.05
EXACT_BELOW_CELLS = 50
ONE_PUBLICATION = 1 / 2  # the package's b / (b + 1), where b publications support a type
BLOCK_CELLS = 2048
BLOCK_GENES = 256


def _candidates(query: AnnData, genes: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """For each gene, the one cluster in which it is common and clearly highest, or -1."""
    sizes = np.bincount(clusters)
    members = sparse.csc_matrix((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))
    sums, detected = np.zeros((2, len(sizes), len(genes)))
    for rows in blocks(query.n_obs, BLOCK_CELLS):
        values = log_normalised(query, genes, rows)
        sums += members[:, rows] @ values
        detected += members[:, rows] @ (values > 0)
    means = sums / sizes[:, None]
    highest = means.argmax(axis=0)
    second, first = np.sort(means, axis=0)[-2:]
    common = detected[highest, np.arange(len(genes))] / sizes[highest] >= LEAST_SHARE
    return np.where(common & (first - second >= LEAST_DIFFERENCE), highest, -1)


def _is_higher(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """A one-sided rank-sum test of each column, exact where R's would be."""
    p_values = mannwhitneyu(inside, outside, alternative="greater", method="asymptotic").pvalue
    if max(len(inside), len(outside)) < EXACT_BELOW_CELLS:
        untied = np.diff(np.sort(np.vstack([inside, outside]), axis=0), axis=0).all(axis=0)
        if untied.any():
            pair = inside[:, untied], outside[:, untied]
            p_values[untied] = mannwhitneyu(*pair, alternative="greater", method="exact").pvalue
    return p_values < SIGNIFICANCE


def cluster_markers(query: AnnData, genes: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Clusters x `genes`: whether the gene is higher in the cluster than in every other one."""
    n_clusters = clusters.max() + 1
    marks = _candidates(query, genes, clusters) == np.arange(n_clusters)[:, None]
    candidates = np.nonzero(marks)[1]  # cluster by cluster
    for block in blocks(len(candidates), BLOCK_GENES):
        columns = candidates[block]
        values = log_normalised(query, genes[columns])
        by_cluster = [values[clusters == cluster] for cluster in range(n_clusters)]
        for cluster, other in zip(*np.nonzero(~np.eye(n_clusters, dtype=bool)), strict=True):
            standing = marks[cluster, columns]
            if standing.any():
                pair = by_cluster[cluster][:, standing], by_cluster[other][:, standing]
                marks[cluster, columns[standing]] = _is_higher(*pair)
    return marks


def label_clusters(markers: Markers, query: AnnData, clusters: np.ndarray) -> Prediction:
    """From clusters numbered from 0. Tied types make one label, joined by commas."""
    if clusters.max() == 0:
        raise NotApplicableError(
            "the query forms one cluster, and scCATCH compares clusters; raise `resolution`"
        )
    sets = MarkerSets.find(markers, query.var_names)
    if not len(sets.columns):
        raise NotApplicableError("none of the markers is among the query's genes")
    hits = (cluster_markers(query, sets.columns, clusters) @ sets.membership).astype(float)
    if not hits.any():
        raise NotApplicableError("no marker is higher in one cluster than in all the others")
    types = np.array(list(markers), dtype=object)
    labels = [", ".join(sorted(types[row == row.max()])) if row.any() else None for row in hits]
    scores = np.sqrt(hits / (hits + 1) * ONE_PUBLICATION)[clusters]
    return Prediction(
        labels=np.array(labels, dtype=object)[clusters],
        confidence=scores.max(axis=1),
        scores=pd.DataFrame(scores, columns=types),
        details=pd.DataFrame({"cluster": clusters}),
    )


def annotate(
    markers: Markers, query: AnnData, resolution: float = 0.5, seed: int = 0
) -> Prediction:
    """Cluster the query as Seurat does, and label the clusters."""
    if not (isinstance(resolution, Real) and resolution > 0):
        raise InputError(f"resolution must be a positive number, not {resolution!r}")
    return label_clusters(markers, query, seurat_clusters(query, resolution, seed))
