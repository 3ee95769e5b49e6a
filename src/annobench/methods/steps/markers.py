"""Marker genes of each type against all other cells, as Seurat's `FindAllMarkers` finds them."""

from dataclasses import dataclass

import numpy as np
from anndata import AnnData
from scipy.special import ndtr

from annobench.methods.steps.expression import (
    SIZE_FACTOR,
    cell_totals,
    is_aligned,
    log_normalised,
    type_codes,
)
from annobench.support.kernels import kernel
from annobench.support.threads import blocks, map_threads

MIN_CELLS = 3
MIN_SHARE = 0.25
MIN_LOG2_FOLD_CHANGE = 0.25
MAX_P_VALUE = 0.01
VALUES_PER_BLOCK = 2**25


@dataclass(frozen=True)
class Contrast:
    """Types x genes: each type (`inside`) beside all other cells (`outside`).

    Shares are of cells above zero, rounded to 3 decimals as in Seurat. Means are of e^x - 1, for
    log-normalised x. With a single type, everything outside is 0.
    """

    share_inside: np.ndarray
    share_outside: np.ndarray
    mean_inside: np.ndarray
    mean_outside: np.ndarray


@kernel("void(f4[::1], u4[::1], i8[::1], f8[::1], i8[::1], b1, f8[:, :, ::1])")
def _add_detections_and_levels(
    data: np.ndarray,
    indices: np.ndarray,
    indptr: np.ndarray,
    totals: np.ndarray,
    codes: np.ndarray,
    aligned: bool,
    out: np.ndarray,
) -> None:
    for cell in range(len(codes)):
        values = data[indptr[cell] : indptr[cell + 1]]
        genes = indices[indptr[cell] : indptr[cell + 1]]
        scale = SIZE_FACTOR / totals[cell]
        target = out[codes[cell]]
        for entry in range(len(values)):
            value = np.float64(values[entry])
            target[genes[entry], 0] += value > 0
            target[genes[entry], 1] += np.expm1(value) if aligned else value * scale


def contrast(cells: AnnData, codes: np.ndarray) -> Contrast:
    """Detection and level of every gene, for groups numbered from 0 that all occur."""
    sizes = np.bincount(codes)[:, None, None]
    sums = np.zeros((len(sizes), cells.n_vars, 2))
    matrix = cells.X
    _add_detections_and_levels(
        matrix.data,
        matrix.indices.view(np.uint32),
        matrix.indptr.astype(np.int64),
        cell_totals(matrix),
        codes.astype(np.int64),
        is_aligned(cells),
        sums,
    )
    inside = sums / sizes
    outside = (sums.sum(axis=0) - sums) / np.maximum(cells.n_obs - sizes, 1)
    return Contrast(
        inside[..., 0].round(3), outside[..., 0].round(3), inside[..., 1], outside[..., 1]
    )


def _rank_sum_test(values: np.ndarray, codes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    n_cells = len(values)
    # Zeros are most of a gene's values and share one rank, so they need no sorting.
    stored = np.flatnonzero(values)
    levels, level_of, ties = np.unique(values[stored], return_inverse=True, return_counts=True)
    n_zeros = n_cells - len(stored)
    ranks = np.cumsum(ties) - (ties - 1) / 2 + n_zeros * (levels > 0)
    zero_rank = ties[levels < 0].sum() + (n_zeros + 1) / 2
    above_zero_rank = np.bincount(codes[stored], ranks[level_of] - zero_rank, len(sizes))
    shift = above_zero_rank + sizes * (zero_rank - (n_cells + 1) / 2)
    ties = np.append(ties, n_zeros).astype(np.float64)
    untied = (float(n_cells) ** 3 - (ties**3).sum()) / max(n_cells * (n_cells - 1), 1)
    deviation = np.sqrt(sizes * (n_cells - sizes) / 12 * untied)
    z_scores = np.divide(
        np.abs(shift) - 0.5, deviation, out=np.zeros(len(sizes)), where=deviation > 0
    )
    return np.minimum(1, 2 * ndtr(-z_scores))


def rank_sum_p_values(cells: AnnData, codes: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """Groups x `genes`: two-sided Wilcoxon test of each group's log-normalised values.

    The normal approximation, with tie and continuity corrections. `genes` are distinct positions.
    """
    sizes = np.bincount(codes)
    p_values = np.empty((len(genes), len(sizes)))
    for block in blocks(len(genes), max(1, VALUES_PER_BLOCK // cells.n_obs)):
        p_values[block] = map_threads(
            lambda values: _rank_sum_test(np.ascontiguousarray(values), codes, sizes),
            log_normalised(cells, genes[block]).T,
        )
    return p_values.T


def top_markers(
    reference: AnnData, n: int = 10, min_log2_fold_change: float = MIN_LOG2_FOLD_CHANGE
) -> dict[str, list[str]]:
    """Each type's `n` significant genes of largest fold change, largest first.

    Genes tied for the last place are all kept. A type with no marker is left out.
    """
    codes, types = type_codes(reference)
    sizes = np.bincount(codes)
    sides = contrast(reference, codes)
    fold_changes = np.log2(1 + sides.mean_inside) - np.log2(1 + sides.mean_outside)
    eligible = (
        (np.maximum(sides.share_inside, sides.share_outside) >= MIN_SHARE)
        & (fold_changes >= min_log2_fold_change)
        & (np.minimum(sizes, len(codes) - sizes) >= MIN_CELLS)[:, None]
    )
    p_values = np.full(fold_changes.shape, np.nan)

    def leading(code: int, count: int) -> np.ndarray:
        """The best genes that have not failed the test, be they tested or not."""
        genes = np.flatnonzero(eligible[code] & ~(p_values[code] >= MAX_P_VALUE))
        genes = genes[np.argsort(-fold_changes[code, genes], kind="stable")]
        changes = fold_changes[code, genes]
        return genes[changes >= changes[:count].min(initial=np.inf)]

    # The test is the costly part, so go down each type's list only as far as is needed.
    depth = n
    while unsettled := [
        code for code in range(len(types)) if np.isnan(p_values[code, leading(code, n)]).any()
    ]:
        depth *= 2
        genes = np.unique(np.concatenate([leading(code, depth) for code in unsettled]))
        genes = genes[np.isnan(p_values[0, genes])]
        p_values[:, genes] = rank_sum_p_values(reference, codes, genes)

    found = {name: list(reference.var_names[leading(code, n)]) for code, name in enumerate(types)}
    return {name: genes for name, genes in found.items() if genes}
