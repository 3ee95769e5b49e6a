"""From the two sides' counts to the genes that are read, and what is learned from them."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from annobench.errors import NotApplicableError
from annobench.methods.adaptive.depth import count_units
from annobench.methods.adaptive.features import shares, type_means
from annobench.methods.adaptive.genes import marker_genes, query_genes
from annobench.methods.adaptive.learning import Learned, learn
from annobench.methods.adaptive.platforms import aligned_studies
from annobench.methods.adaptive.space import Cells, Genes

SHARES_PER_GENE, MOST_SHARES = 5, 10_000  # a panel's few genes hold only a part of a cell's counts
LEAST_TRUSTED = 0.25  # of the markers; with fewer, doubtful genes are better than none


def fit(
    reference: AnnData, sample: AnnData, adapt: bool, smooth: bool
) -> tuple[pd.Index, np.ndarray, sparse.csr_matrix, Learned]:
    """The types, the genes that are read, the sample's counts of them, and what was learned."""
    columns = sample.var_names.get_indexer(reference.var_names)
    shared = columns[columns >= 0]
    known, new = _columns(reference.X, np.flatnonzero(columns >= 0)), _columns(sample.X, shared)
    obs, sample_obs = reference.obs, sample.obs
    if not (is_usable := np.diff(known.indptr) > 0).all():
        known, obs = known[is_usable], obs[is_usable]
    if not (is_usable := np.diff(new.indptr) > 0).all():
        new, sample_obs = new[is_usable], sample_obs[is_usable]
    labels = obs["cell_type"].cat.remove_unused_categories().cat
    codes = labels.codes.to_numpy(int)
    if len(labels.categories) < 2:
        raise NotApplicableError("needs two types with counts in the shared genes")

    total = min(MOST_SHARES, SHARES_PER_GENE * len(shared))
    known_shares, new_shares = shares(known, total), shares(new, total)
    units = count_units(known_shares)
    is_trusted = np.ones(len(shared), bool)
    if "study" in obs:
        known_shares, is_trusted = aligned_studies(known_shares, codes, obs["study"])
    markers = marker_genes(known_shares, codes, new.getnnz(axis=0) / new.shape[0])
    if is_trusted[markers].mean() > LEAST_TRUSTED:
        markers = markers[is_trusted[markers]]
    genes = np.union1d(markers, query_genes(new_shares, type_means(known_shares, codes)))
    genes = genes[np.argsort(shared[genes])]
    counts = new[:, genes]
    learned = learn(
        Cells(known_shares[:, genes].toarray(), units),
        codes,
        Cells(counts.toarray(), count_units(new)),
        Genes(np.isin(genes, markers), np.zeros(len(genes), bool)),
        sample_obs,
        adapt,
        smooth,
    )
    return labels.categories, shared[genes], counts, learned


def _columns(counts: sparse.csr_matrix, columns: np.ndarray) -> sparse.csr_matrix:
    return counts if np.array_equal(columns, np.arange(counts.shape[1])) else counts[:, columns]
