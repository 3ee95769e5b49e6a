"""How well an SVM learns a set of labels from expression: the paper's test without a truth."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse
from sklearn.model_selection import KFold
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from annobench.methods.steps.expression import log_normalised
from annobench.methods.steps.variable_genes import variable_genes
from annobench.support.threads import blocks

FOLDS = 5
MOST_CELLS = 20_000  # the largest dataset on which the paper ran this test
TOLERANCE = 0.1  # liblinear's own default for this solver
BLOCK_CELLS = 2048


def svm_accuracies(cells: AnnData, labellings: Sequence[pd.Series], seed: int) -> list[float]:
    """The mean over five folds, the same for every labelling. "No type" is one more class.

    Genes are chosen on the training cells alone. A single class teaches nothing, and gets NaN.
    """
    classes = [pd.factorize(labels)[0] for labels in labellings]
    if cells.n_obs > MOST_CELLS:
        drawn = np.random.default_rng(seed).choice(cells.n_obs, MOST_CELLS, replace=False)
        cells, classes = cells[drawn].copy(), [codes[drawn] for codes in classes]
    learnable = [place for place, codes in enumerate(classes) if codes.min() < codes.max()]
    accuracies = np.full((len(classes), FOLDS), np.nan)
    if learnable and cells.n_obs >= FOLDS:
        splits = KFold(FOLDS, shuffle=True, random_state=seed).split(classes[0])
        for fold, (train, test) in enumerate(splits):
            values = _expression(cells, variable_genes(cells[train].copy()))
            for place in learnable:
                codes = classes[place]
                predicted = _fit_and_predict(values[train], codes[train], values[test], seed)
                accuracies[place, fold] = np.mean(predicted == codes[test])
    return accuracies.mean(axis=1).tolist()


def _expression(cells: AnnData, genes: np.ndarray) -> sparse.csr_matrix:
    parts = (log_normalised(cells, genes, rows) for rows in blocks(cells.n_obs, BLOCK_CELLS))
    values = sparse.vstack([sparse.csr_matrix(part) for part in parts], format="csr")
    # On cells of unit length the solver converges, however noisy the labels.
    return normalize(values) if len(genes) else values


def _fit_and_predict(
    train: sparse.csr_matrix, codes: np.ndarray, test: sparse.csr_matrix, seed: int
) -> np.ndarray:
    if codes.min() == codes.max() or not train.shape[1]:
        return np.full(test.shape[0], pd.Series(codes).mode()[0])
    return LinearSVC(dual=True, tol=TOLERANCE, random_state=seed).fit(train, codes).predict(test)
