"""The Splat model of single-cell counts (Zappia et al. 2017), for groups of cells in one batch."""

from array import array
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from anndata import AnnData
from numpy.random import SFC64, Generator, SeedSequence
from pydantic import ValidationError
from scipy import sparse

from annobench.bench.config.splat import PER_GROUP, SplatParameters
from annobench.bench.simulate.splat_counts import (
    LARGEST_COUNT,
    draw_counts,
    standard_gamma,
    survives_dropout,
)
from annobench.errors import InputError, unknown_name
from annobench.support.threads import blocks, map_threads, thread_count

# Each block has its own random stream, so changing this changes what a seed gives.
ENTRIES_PER_BLOCK = 2**17
BLOCKS_PER_THREAD = 4


def splat(*, seed: int = 0, **parameters: Any) -> AnnData:
    """Simulate counts as Splatter's `splatSimulateGroups` does.

    Parameters
    ----------
    seed
        One seed gives the same groups, gene means and DE genes at every `de_fac_scale`, and the
        same counts on any number of threads. It does not give the counts of R's seed.
    **parameters
        Splatter's parameters in snake case, with its defaults: `n_cells`, `n_genes`, `group_prob`,
        `mean_shape`, `mean_rate`, `lib_loc`, `lib_scale`, `out_prob`, `out_fac_loc`,
        `out_fac_scale`, `de_prob`, `de_down_prob`, `de_fac_loc`, `de_fac_scale`, `bcv_common` and
        `bcv_df`. Each `de_` parameter is one value, or one for each group. Dropout has Huang et
        al.'s `dropout_mid=1` and `dropout_shape=-0.5`; `dropout_mid=None` turns it off.

    Returns
    -------
    AnnData
        Sparse counts after dropout in `X`, and before it in `layers["true"]`. `obs` has
        `cell_type` and `expected_library_size`. `var` has `base_mean`, `outlier_factor`, `mean`,
        and `de_factor_Group1` and so on.
    """
    settings = _checked(parameters)
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"seed must be a whole number, 0 or more, not {seed!r}")
    groups = _stream(seed, 0).choice(settings.n_groups, settings.n_cells, p=settings.group_shares)
    library_sizes = _stream(seed, 1).lognormal(settings.lib_loc, settings.lib_scale, len(groups))
    if library_sizes.max() > LARGEST_COUNT:
        raise InputError(
            "library sizes pass 2 billion counts; lib_loc and lib_scale are on the log scale "
            "(lib_loc=11 gives about 60,000)"
        )
    var = _gene_means(_stream(seed, 2), settings)
    de_factors = _de_factors(_stream(seed, 3), settings)
    group_means = var["mean"].to_numpy() * de_factors
    gene_shares = group_means / group_means.sum(axis=1, keepdims=True)
    if not np.isfinite(gene_shares).all():
        raise InputError("gene means overflow or vanish; the _fac_ parameters are on the log scale")
    true, observed = _counts(seed, settings, gene_shares, groups, library_sizes)

    names = np.array(_numbered("Group", settings.n_groups))
    obs = pd.DataFrame(
        {"cell_type": pd.Categorical(names[groups]), "expected_library_size": library_sizes},
        index=_numbered("Cell", settings.n_cells),
    )
    de_columns = [f"de_factor_{name}" for name in names]
    var = var.join(pd.DataFrame(de_factors.T, index=var.index, columns=de_columns))
    return AnnData(observed, obs=obs, var=var, layers={"true": true})


def _checked(parameters: dict[str, Any]) -> SplatParameters:
    for name in parameters:
        if name not in SplatParameters.model_fields:
            raise InputError(unknown_name("Splat parameter", name, SplatParameters.model_fields))
    try:
        return SplatParameters(**parameters)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{name}: " for name in first["loc"][:1])
        raise InputError(where + first["msg"].removeprefix("Value error, ")) from None


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def _stream(seed: int, *stage: int) -> Generator:
    """A generator for one stage, so that no stage's parameters shift another's draws."""
    return Generator(SFC64(SeedSequence(seed, spawn_key=stage)))


def _factors(
    rng: Generator, size: int, prob: float, down_prob: float, loc: float, scale: float
) -> np.ndarray:
    """1 for most genes, and a log-normal fold change, up or down, for a share `prob` of them."""
    chosen = rng.random(size) < prob
    direction = np.where(rng.random(size) < down_prob, -1, 1)
    magnitude = np.abs(loc + scale * rng.standard_normal(size))
    return np.where(chosen, np.exp(direction * magnitude), 1.0)


def _gene_means(rng: Generator, settings: SplatParameters) -> pd.DataFrame:
    size = settings.n_genes
    base = rng.gamma(settings.mean_shape, 1 / settings.mean_rate, size)
    outlier = _factors(
        rng, size, settings.out_prob, 0, settings.out_fac_loc, settings.out_fac_scale
    )
    mean = np.where(outlier == 1, base, np.median(base) * outlier)
    return pd.DataFrame(
        {"base_mean": base, "outlier_factor": outlier, "mean": mean}, index=_numbered("Gene", size)
    )


def _de_factors(rng: Generator, settings: SplatParameters) -> np.ndarray:
    """Groups x genes."""
    by_group = zip(*(settings.per_group(name) for name in PER_GROUP), strict=True)
    return np.array([_factors(rng, settings.n_genes, *values) for values in by_group])


class _Rows(NamedTuple):
    """Consecutive rows of a CSR matrix."""

    counts: np.ndarray
    genes: np.ndarray
    ends: np.ndarray

    def where(self, keep: np.ndarray) -> "_Rows":
        kept = np.flatnonzero(keep)
        return _Rows(self.counts[kept], self.genes[kept], np.searchsorted(kept, self.ends))


class _GrowingMatrix:
    """A CSR matrix that grows in place: stacking blocks at the end would double the memory."""

    def __init__(self) -> None:
        self._counts, self._genes = array("i"), array("i")
        self._indptr = [0]

    def append(self, rows: _Rows) -> None:
        self._indptr.extend((rows.ends + len(self._counts)).tolist())
        self._counts.frombytes(rows.counts.data.cast("B"))
        self._genes.frombytes(rows.genes.data.cast("B"))

    def finish(self, n_genes: int) -> sparse.csr_matrix:
        parts = np.asarray(self._counts), np.asarray(self._genes), self._indptr
        return sparse.csr_matrix(parts, shape=(len(self._indptr) - 1, n_genes))


def _counts(
    seed: int,
    settings: SplatParameters,
    gene_shares: np.ndarray,
    groups: np.ndarray,
    library_sizes: np.ndarray,
) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
    """The counts before and after dropout."""
    bcv_inflation = settings.bcv_df / _stream(seed, 4).chisquare(settings.bcv_df, settings.n_genes)

    def draw(cells: slice) -> tuple[_Rows, _Rows]:
        rng = _stream(seed, 5, cells.start)
        counts, genes, ends, rate_shapes, rate_scales = draw_counts(
            rng,
            gene_shares,
            groups[cells],
            library_sizes[cells],
            bcv_inflation,
            settings.bcv_common,
        )
        rows = _Rows(counts, genes, ends)
        if settings.dropout_mid is None:
            return rows, rows
        rates = standard_gamma(rng, rate_shapes) * rate_scales
        levels = rng.random(len(rates))
        kept = survives_dropout(levels, rates, settings.dropout_mid, settings.dropout_shape)
        return rows, rows.where(kept)

    true, observed = _GrowingMatrix(), _GrowingMatrix()
    cell_blocks = list(blocks(len(groups), max(1, ENTRIES_PER_BLOCK // settings.n_genes)))
    for wave in blocks(len(cell_blocks), BLOCKS_PER_THREAD * thread_count()):
        for true_rows, observed_rows in map_threads(draw, cell_blocks[wave]):
            true.append(true_rows)
            observed.append(observed_rows)
    return true.finish(settings.n_genes), observed.finish(settings.n_genes)
