"""Garnett's clusters: Louvain on neighbours in the principal components of all genes."""

import numpy as np
from scipy import sparse

from annobench.methods.ports.garnett.components import principal_components
from annobench.methods.steps.louvain import louvain
from annobench.methods.steps.neighbours import nearest

N_NEIGHBOURS = 20


def cluster(counts: sparse.csr_matrix, scale: np.ndarray, seed: int) -> np.ndarray:
    """Each cell's cluster. Mutual neighbours are joined twice."""
    components = principal_components(counts, scale, seed)
    n_cells = len(components)
    neighbours = nearest(components, components, min(N_NEIGHBOURS + 1, n_cells))[0][:, 1:]
    cells = np.repeat(np.arange(n_cells), neighbours.shape[1])
    return louvain(np.column_stack([cells, neighbours.ravel()]), n_cells, 1.0, seed)
