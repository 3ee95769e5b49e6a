"""SCINA: each type's markers are high or low together, fitted to the query by EM."""

import math
import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from anndata import AnnData

from annobench.errors import NotApplicableError
from annobench.methods.contract import Markers, Prediction
from annobench.methods.steps.expression import log_normalised
from annobench.support.kernels import kernel
from annobench.support.threads import blocks

MAX_ITERATIONS = 100
STABLE_ITERATIONS = 10
MAX_LOG_RATIO = math.log(1e200)
BLOCK_CELLS = 2048
NO_USABLE_MARKER = "no marker of their own that varies in the query"


@dataclass
class _Model:
    """Two normal distributions of equal variance for each marker, and each type's share."""

    values: np.ndarray  # markers x cells
    owner: np.ndarray  # each marker's position in `types`
    high: np.ndarray
    low: np.ndarray
    variance: np.ndarray
    variance_floor: float
    types: np.ndarray
    shares: np.ndarray

    @classmethod
    def start(cls, values: np.ndarray, owner: np.ndarray, types: list[str], reject: bool) -> Self:
        low, high = np.quantile(values, [0.3, 0.7], axis=1)
        variance = values.var(axis=1, ddof=1)
        shares = np.full(len(types), 1 / (len(types) + reject))
        names = np.array(types, dtype=object)
        return cls(values, owner, high, low, variance, variance.min() / 100, names, shares)

    @property
    def unknown_share(self) -> float:
        # In the forced mode this is rounding residue, which can grow, so sum exactly as R does.
        return 1 - math.fsum(self.shares)

    def iterate(self) -> np.ndarray:
        """One round of EM. Returns the types x cells posterior of its E-step."""
        markers = self.values, self.owner, self.high, self.low, self.variance
        posterior = _posterior(*markers, self.shares, self.unknown_share)
        _refit(*markers, posterior, self.variance_floor)
        self.shares = posterior.mean(axis=1, dtype=np.longdouble).astype(float)
        return posterior

    def drop_absent_types(self, sensitivity_cutoff: float) -> bool:
        """Remove the types with too many markers that are nowhere high. Were there any?"""
        flat = np.bincount(self.owner, self.high == self.low) / np.bincount(self.owner)
        present = flat <= sensitivity_cutoff
        if present.all():
            return False
        kept = present[self.owner]
        self.values, self.variance = self.values[kept], self.variance[kept]
        self.high, self.low = self.high[kept], self.low[kept]
        self.owner = (present.cumsum() - 1)[self.owner[kept]]
        self.types = self.types[present]
        self.shares = self.shares[present] / (self.unknown_share + math.fsum(self.shares[present]))
        return True


@kernel("f8[:, ::1](f8[:, ::1], i8[::1], f8[::1], f8[::1], f8[::1], f8[::1], f8)")
def _posterior(
    values: np.ndarray,
    owner: np.ndarray,
    high: np.ndarray,
    low: np.ndarray,
    variance: np.ndarray,
    shares: np.ndarray,
    unknown_share: float,
) -> np.ndarray:
    n_cells = values.shape[1]
    odds = np.zeros((len(shares), n_cells))
    for marker in range(len(values)):
        slope = (high[marker] - low[marker]) / variance[marker]
        middle = (high[marker] + low[marker]) / 2
        log_ratio, expression = odds[owner[marker]], values[marker]
        for cell in range(n_cells):
            log_ratio[cell] += slope * (expression[cell] - middle)
    total = np.zeros(n_cells)
    for kind in range(len(shares)):
        for cell in range(n_cells):
            clipped = min(max(odds[kind, cell], -MAX_LOG_RATIO), MAX_LOG_RATIO)
            odds[kind, cell] = shares[kind] * np.exp(clipped)
            total[cell] += odds[kind, cell]
    for kind in range(len(shares)):
        for cell in range(n_cells):
            odds[kind, cell] /= unknown_share + total[cell]
    return odds


@kernel(
    "void(f8[:, ::1], i8[::1], f8[::1], f8[::1], f8[::1], f8[:, ::1], f8)", fastmath={"reassoc"}
)
def _refit(
    values: np.ndarray,
    owner: np.ndarray,
    high: np.ndarray,
    low: np.ndarray,
    variance: np.ndarray,
    posterior: np.ndarray,
    variance_floor: float,
) -> None:
    n_cells = values.shape[1]
    complement = 1 - posterior
    for marker in range(len(values)):
        expression = values[marker]
        inside, outside = posterior[owner[marker]], complement[owner[marker]]
        n_inside = n_outside = sum_inside = sum_outside = 0.0
        for cell in range(n_cells):
            n_inside += inside[cell]
            n_outside += outside[cell]
            sum_inside += inside[cell] * expression[cell]
            sum_outside += outside[cell] * expression[cell]
        upper, lower = sum_inside / n_inside, sum_outside / n_outside
        if not upper > lower:
            upper = lower = (sum_inside + sum_outside) / n_cells
        squares = 0.0
        for cell in range(n_cells):
            squares += inside[cell] * (expression[cell] - upper) ** 2
            squares += outside[cell] * (expression[cell] - lower) ** 2
        high[marker], low[marker] = upper, lower
        variance[marker] = max(squares / n_cells, variance_floor)


@kernel("void(f8[:, ::1], i4[::1])")
def _label(posterior: np.ndarray, labels: np.ndarray) -> None:
    highest = 1 - posterior.sum(axis=0)
    labels[:] = -1
    for kind in range(len(posterior)):
        for cell in range(len(labels)):
            if posterior[kind, cell] > highest[cell]:
                highest[cell], labels[cell] = posterior[kind, cell], kind


def _converge(model: _Model, recent: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Iterate until the ring buffer of `recent` labels is stable. Returns labels and posterior."""
    for iteration in range(MAX_ITERATIONS):
        posterior = model.iterate()
        labels = recent[iteration % STABLE_ITERATIONS]
        _label(posterior, labels)
        if (recent == labels).all(axis=0).mean() >= rate:
            return labels, posterior
    # The package has moved on to the next slot by now, so it returns iteration 91's labels.
    return recent[MAX_ITERATIONS % STABLE_ITERATIONS], posterior


def _usable_markers(markers: Markers, query: AnnData) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Values, owners and types of the markers that vary in the query and serve a single type."""
    uses = Counter(gene for genes in markers.values() for gene in set(genes))
    owner_of = {
        gene: position
        for position, genes in enumerate(markers.values())
        for gene in genes
        if uses[gene] == 1 and gene in query.var_names
    }
    columns = query.var_names.get_indexer(list(owner_of))
    values = np.empty((len(columns), query.n_obs))
    for rows in blocks(query.n_obs, BLOCK_CELLS):
        values[:, rows] = log_normalised(query, columns, rows).T
    varies = np.ptp(values, axis=1) > 0
    used, owner = np.unique(np.fromiter(owner_of.values(), int)[varies], return_inverse=True)
    types = list(markers)
    return values[varies], owner, [types[position] for position in used]


def annotate(
    markers: Markers,
    query: AnnData,
    reject: bool = False,
    convergence_rate: float = 0.999,
    sensitivity_cutoff: float = 0.9,
    stop_on_empty_list: bool = False,
) -> Prediction:
    """Label cells by their most probable type. Scores are the posteriors."""
    values, owner, types = _usable_markers(markers, query)
    emptied = ", ".join(name for name in markers if name not in types)
    if emptied and stop_on_empty_list:
        # The package's own failure is a result of the method, so the run counts as failed.
        raise RuntimeError(f"SCINA stops, as these types have {NO_USABLE_MARKER}: {emptied}")
    if len(types) < (1 if reject else 2):
        raise NotApplicableError(
            f"only {len(types)} of {len(markers)} types have a marker of their own that varies "
            "in the query"
        )
    if emptied:
        message = f"SCINA leaves out the types with {NO_USABLE_MARKER}: {emptied}"
        warnings.warn(message, stacklevel=2)

    model = _Model.start(values, owner, types, reject)
    recent = np.full((STABLE_ITERATIONS, query.n_obs), -1, dtype=np.int32)
    labels, posterior = _converge(model, recent, convergence_rate)
    while model.drop_absent_types(sensitivity_cutoff):
        labels, posterior = _converge(model, recent, convergence_rate)

    scores = np.zeros((query.n_obs, len(markers)))
    positions = np.array([list(markers).index(name) for name in model.types], dtype=int)
    scores[:, positions] = posterior.T
    codes = np.append(positions, -1)[labels]
    return Prediction.from_codes(codes, list(markers), scores.max(axis=1), scores)
