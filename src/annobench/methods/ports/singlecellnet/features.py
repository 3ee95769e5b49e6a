"""singleCellNet's choice of genes, and of the gene pairs that become its features."""

import numpy as np
from scipy import sparse

from annobench.errors import NotApplicableError
from annobench.support.kernels import kernel

DEPTH = 1500
LEAST_VALUE = 0.25
SIZE_FACTOR = 10_000
GENES_PER_END = 10
PAIRS_PER_TYPE = 25
USES_PER_GENE = 3
# Correlations that are equal on paper must tie, as they do in the package's printed values.
DECIMALS = 12


@kernel("Tuple((f8[::1], f8[:, ::1], f8[::1], f8[::1]))(f4[::1], i4[::1], i8[::1], i8[::1], i8)")
def _normalise(
    counts: np.ndarray, genes: np.ndarray, indptr: np.ndarray, codes: np.ndarray, n_genes: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The values, and for each gene their sum in each type, sum of squares and number above 0."""
    values = np.zeros(len(counts))
    sums = np.zeros((codes.max() + 1, n_genes))
    squares, detected = np.zeros(n_genes), np.zeros(n_genes)
    small = np.empty(32)
    for cell in range(len(codes)):
        start, stop = indptr[cell], indptr[cell + 1]
        total = kept_total = 0.0
        for count in counts[start:stop]:
            total += count
        for count in counts[start:stop]:
            kept_total += count * (count / total * DEPTH >= LEAST_VALUE)
        for count in range(len(small)):
            small[count] = np.log1p(count / kept_total * SIZE_FACTOR)
        for entry in range(start, stop):
            count, gene = counts[entry], genes[entry]
            if count / total * DEPTH < LEAST_VALUE:
                continue
            if count < len(small) and count == int(count):
                value = small[int(count)]
            else:
                value = np.log1p(count / kept_total * SIZE_FACTOR)
            values[entry] = value
            sums[codes[cell], gene] += value
            squares[gene] += value**2
            detected[gene] += 1
    return values, sums, squares, detected


def _correlation(
    in_type: np.ndarray, total: np.ndarray, squares: np.ndarray, size: int, n_cells: int
) -> np.ndarray:
    """Pearson's correlation with a type's indicator, from sums. A constant gives NaN."""
    spread = n_cells * squares - total**2
    spread[spread <= 1e-12 * n_cells * squares] = np.nan
    covariance = n_cells * in_type - size * total
    return (covariance / np.sqrt(spread * size * (n_cells - size))).round(DECIMALS)


def _descending(correlation: np.ndarray) -> np.ndarray:
    """Positions from the highest to the lowest, ties in order, without the undefined."""
    return np.argsort(-correlation, kind="stable")[: np.isfinite(correlation).sum()]


def choose_genes(counts: sparse.csr_matrix, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The genes that go most with and against each type, and their genes x cells values."""
    n_cells, n_genes = counts.shape
    values, sums, squares, detected = _normalise(
        counts.data, counts.indices, counts.indptr.astype(np.int64), codes, n_genes
    )
    total = sums.sum(axis=0)
    common = detected / n_cells > 0.05
    rare_but_high = ~common & (detected / n_cells > 0.001) & (total > 2 * detected)
    tested = np.concatenate([np.flatnonzero(common), np.flatnonzero(rare_but_high)])

    chosen: list[int] = []
    for in_type, size in zip(sums, np.bincount(codes), strict=True):
        correlation = _correlation(in_type[tested], total[tested], squares[tested], size, n_cells)
        ranked = tested[_descending(correlation)]
        chosen += [*ranked[:GENES_PER_END], *ranked[-GENES_PER_END:]]
    genes = np.array(list(dict.fromkeys(chosen)), dtype=int)
    normalised = sparse.csr_matrix((values, counts.indices, counts.indptr), shape=counts.shape)
    return genes, np.ascontiguousarray(normalised[:, genes].toarray().T)


@kernel("i4[:, ::1](f8[:, ::1], i8[:, ::1], i8[::1])")
def _count_higher(values: np.ndarray, pairs: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Types x pairs: in how many cells the first gene is the higher."""
    higher = np.empty((len(bounds) - 1, len(pairs)), dtype=np.int32)
    for pair in range(len(pairs)):
        for kind in range(len(higher)):
            first = values[pairs[pair, 0], bounds[kind] : bounds[kind + 1]]
            second = values[pairs[pair, 1], bounds[kind] : bounds[kind + 1]]
            count = 0
            for cell in range(len(first)):
                count += first[cell] > second[cell]
            higher[kind, pair] = count
    return higher


def _best_pairs(ranked: np.ndarray, pairs: np.ndarray, n_genes: int) -> list[int]:
    uses = [0] * n_genes
    accepted = []
    for pair in ranked:
        first, second = pairs[pair]
        if uses[first] < USES_PER_GENE and uses[second] < USES_PER_GENE:
            uses[first] += 1
            uses[second] += 1
            accepted.append(pair)
            if len(accepted) == PAIRS_PER_TYPE:
                return accepted
    raise NotApplicableError(
        f"{n_genes} informative genes are too few for {PAIRS_PER_TYPE} gene pairs for each type"
    )


def choose_pairs(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Pairs x 2 rows of `values`, whose order goes most with each type. `codes` must ascend."""
    pairs = np.column_stack(np.triu_indices(len(values), 1))
    sizes = np.bincount(codes)
    higher = _count_higher(values, pairs, np.append(0, sizes.cumsum()))
    total = higher.sum(axis=0, dtype=float)
    chosen = []
    for in_type, size in zip(higher, sizes, strict=True):
        correlation = _correlation(in_type, total, total, size, len(codes))
        chosen += _best_pairs(_descending(correlation), pairs, len(values))
    return pairs[list(dict.fromkeys(chosen))]
