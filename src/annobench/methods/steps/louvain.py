"""Louvain community detection (Blondel et al. 2008)."""

import random

import igraph
import numpy as np


def louvain(
    edges: np.ndarray,
    n_cells: int,
    resolution: float,
    seed: int,
    weights: np.ndarray | None = None,
) -> np.ndarray:
    """Each cell's cluster, numbered from 0 by decreasing size.

    `edges` has a row of two cells for each undirected edge; an edge listed twice counts twice.
    """
    graph = igraph.Graph(n=n_cells, edges=np.asarray(edges, np.int64).reshape(-1, 2))
    # igraph has one generator for the whole process, by default the `random` module.
    igraph.set_random_number_generator(random.Random(int(seed)))
    try:
        clusters = graph.community_multilevel(weights=weights, resolution=resolution).membership
    finally:
        igraph.set_random_number_generator(random)
    by_size = np.argsort(-np.bincount(clusters), kind="stable")
    return np.argsort(by_size)[clusters]
