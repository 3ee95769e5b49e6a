"""The clusters that scCATCH is given, by Seurat's standard recipe."""

import numpy as np
from anndata import AnnData
from scipy import sparse

from annobench.errors import NotApplicableError
from annobench.methods.steps.expression import log_normalised
from annobench.methods.steps.louvain import louvain
from annobench.methods.steps.neighbours import nearest
from annobench.methods.steps.pca import singular_vectors
from annobench.methods.steps.variable_genes import variable_genes
from annobench.support.threads import blocks

COMPONENTS = 10
NEIGHBOURS = 20
SCALED_MAXIMUM = 10
LEAST_JACCARD = 1 / 15
BLOCK_CELLS = 2048


def _components(query: AnnData) -> np.ndarray:
    genes = variable_genes(query)
    if not len(genes):
        raise NotApplicableError("the query has no counts to cluster")
    scaled = np.empty((query.n_obs, len(genes)), np.float32)
    for rows in blocks(query.n_obs, BLOCK_CELLS):
        scaled[rows] = log_normalised(query, genes, rows)
    scaled -= scaled.mean(axis=0, dtype=np.float64).astype(np.float32)
    deviations = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / (query.n_obs - 1))
    scaled /= np.where(deviations > 0, deviations, 1)
    np.minimum(scaled, SCALED_MAXIMUM, out=scaled)
    return scaled @ singular_vectors(scaled, COMPONENTS)[1]


def _shared_neighbour_graph(neighbours: np.ndarray) -> sparse.coo_matrix:
    """The Jaccard index of each pair's neighbourhoods, above the diagonal."""
    n_cells, size = neighbours.shape
    entries = np.ones(neighbours.size), neighbours.ravel(), np.arange(0, neighbours.size + 1, size)
    lists = sparse.csr_matrix(entries, shape=(n_cells, n_cells))
    graph = sparse.triu(lists @ lists.T, k=1)
    graph.data /= 2 * size - graph.data
    graph.data[graph.data < LEAST_JACCARD] = 0
    graph.eliminate_zeros()
    return graph


def seurat_clusters(query: AnnData, resolution: float, seed: int) -> np.ndarray:
    """Clusters numbered from 0. A cell left alone joins that of its nearest clustered cell."""
    components = _components(query)
    neighbours, _ = nearest(components, components, min(NEIGHBOURS, query.n_obs))
    graph = _shared_neighbour_graph(neighbours)
    edges = np.column_stack([graph.row, graph.col])
    clusters = louvain(edges, query.n_obs, resolution, seed, graph.data)
    alone = np.bincount(clusters)[clusters] == 1
    if alone.any() and not alone.all():
        hosts, _ = nearest(components[alone], components[~alone], 1)
        clusters[alone] = clusters[~alone][hosts[:, 0]]
    return clusters
