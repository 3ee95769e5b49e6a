"""`adaptive` is fitted to the reference and a sample of the query, and then labels any block."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse
from scipy.special import expit, logit, softmax
from threadpoolctl import threadpool_limits

from annobench.methods.adaptive import doubt, novelty
from annobench.methods.adaptive.doublets import Mixtures
from annobench.methods.adaptive.features import best_other, picked, unit_rows
from annobench.methods.adaptive.fitting import fit
from annobench.methods.adaptive.learning import Learned
from annobench.methods.adaptive.neighbours import Neighbourhoods, mean_over
from annobench.methods.contract import STATUSES, Prediction
from annobench.support.notes import counted
from annobench.support.threads import blocks

BLOCK_SCORES = 2**16  # cells x types at a time, so that they stay in the processor's cache
NEIGHBOUR_WEIGHT = 0.25  # where the cell has 1; more costs the rarer types
LEADS = -1, 1.2  # past these, a lead says no more
LEAST_USUAL_LEAD = 0.02  # of the range of a type's scores
LEAST_LEVEL = 0.05  # of a type's own score
USUAL_MARGIN = 0.2  # larger ones count by their logarithm
SHARPNESS = 6  # of the shares that the other types get of the doubt


class Adaptive:
    """With `reject`, novel cells and doublets have no label. `adapt` and `smooth` switch steps.

    With `same_tissue`, a sample that fits poorly is doubted, and not taken for another tissue.
    """

    # NumPy's and SciPy's threads get in each other's way on matrices this small.
    @threadpool_limits.wrap(limits=1)
    def __init__(
        self,
        reference: AnnData,
        sample: AnnData,
        reject: bool = False,
        adapt: bool = True,
        smooth: bool = True,
        same_tissue: bool = False,
    ) -> None:
        self._reject, self._smooth, self._same_tissue = reject, smooth, same_tissue
        self.types, self.genes, counts, learned = fit(reference, sample, adapt, smooth)
        space, self._landmarks = learned.space, learned.space.landmarks
        self.notes = _notes(learned)

        own = learned.classifier(space.values)
        self._around = Neighbourhoods(self._landmarks, own)
        guesses = self._steadied(own, self._landmarks.of_sample).argmax(axis=1)
        self._mixtures = Mixtures(learned, counts, guesses)
        models = [learned.classifier, learned.plain]
        self._projection = space.projection([*models, learned.unadapted, self._mixtures.likeness])
        self._of_types = [model(learned.known_means) for model in models]
        self._precision = logit(learned.precision).astype(np.float32)

        _, scores, plain, unadapted, _ = self._projection(counts)
        cells = pd.DataFrame(
            self._of_scores(self._steadied(scores, self._landmarks.of_sample), plain, unadapted)
        )
        self._of_landmarks = novelty.evidence(learned, self._around, cells)
        self._landmark_values = self._of_landmarks.to_numpy()
        is_novel = doubt.novelty_log_odds(self.judge(counts), same_tissue) > 0
        near = self._landmarks.of_sample
        self._groups = novelty.novel_groups(near, is_novel, len(self._landmarks.cells))

    def predict(self, counts: sparse.csr_matrix, obs: pd.DataFrame) -> Prediction:
        """`counts` has a column for each of `genes`. No cell's answer depends on the others."""
        found = self.judge(counts)
        confidence = doubt.confidence(found)
        log_odds = doubt.novelty_log_odds(found, self._same_tissue)
        status = pd.Categorical.from_codes(doubt.statuses(found, confidence, log_odds), STATUSES)
        is_novel, is_doublet = status == "novel", status == "doublet"
        is_torn = (status == "doubtful") | (confidence < doubt.SURE)
        runner_up = np.select([is_doublet, is_torn], [found["partner"], found["second"]], -1)
        groups = np.where(is_novel, self._groups[found["landmark"]], -1)
        group_names = [f"novel {number + 1}" for number in range(self._groups.max() + 1)]
        details = {
            "nearest": pd.Categorical.from_codes(found["best"], self.types),
            "novelty": expit(log_odds),
            "status": status,
            "runner_up": pd.Categorical.from_codes(runner_up, self.types),
            "novel_group": pd.Categorical.from_codes(groups, group_names),
        }
        codes = np.where((is_novel | is_doublet) & self._reject, -1, found["best"])
        probabilities = _probabilities(found["scores"], found["best"], confidence)
        prediction = Prediction(
            np.array([*self.types, None], dtype=object)[codes],
            confidence,
            details=pd.DataFrame(details),
            probabilities=pd.DataFrame(probabilities, columns=self.types),
        )
        has_counts = np.diff(counts.indptr) > 0
        if has_counts.all():
            return prediction
        return prediction.take(np.where(has_counts, np.arange(len(codes)), -1))

    def judge(self, counts: sparse.csr_matrix) -> dict[str, np.ndarray]:
        """Each cell's two best types, and what its confidence and status are made from."""
        projected = self._projection(counts)
        parts = [
            self._judge(*(one[rows] for one in projected))
            for rows in blocks(counts.shape[0], max(1, BLOCK_SCORES // len(self.types)))
        ]
        found = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        return found | self._mixtures.tested(counts, found) | {"detected": np.diff(counts.indptr)}

    def _judge(
        self,
        places: np.ndarray,
        own: np.ndarray,
        plain: np.ndarray,
        unadapted: np.ndarray,
        likeness: np.ndarray,
    ) -> dict[str, np.ndarray]:
        near = self._landmarks.near(unit_rows(places))
        scores = self._steadied(own, near)
        found = self._of_scores(scores, plain, unadapted)
        around = mean_over(self._landmark_values, near)
        found |= dict(zip(self._of_landmarks, around.T, strict=True))
        found |= self._mixtures.partners(likeness, found["best"])
        return found | {"scores": scores, "landmark": near[:, 0]}

    def _of_scores(
        self, scores: np.ndarray, plain: np.ndarray, unadapted: np.ndarray
    ) -> dict[str, np.ndarray]:
        best = scores.argmax(axis=1)
        second, rival = best_other(scores, best), best_other(plain, best)
        margin = picked(unadapted, best) - picked(unadapted, best_other(unadapted, best))
        levels = np.maximum(self._of_types[1].diagonal(), LEAST_LEVEL)
        return {
            "best": best,
            "second": second,
            "lead": _lead(scores, self._of_types[0], best, second),
            "plain_lead": _lead(plain, self._of_types[1], best, rival),
            "unadapted_margin": np.arcsinh(margin / USUAL_MARGIN),
            "level": np.clip(picked(plain, best) / levels[best], 0, LEADS[1]),
            "rival": np.clip(picked(plain, rival) / levels[rival], 0, 1),
            "precision": self._precision[best],
        }

    def _steadied(self, own: np.ndarray, near: np.ndarray) -> np.ndarray:
        return self._around.steadied(own, near, NEIGHBOUR_WEIGHT) if self._smooth else own


def _notes(learned: Learned) -> list[str]:
    if not (moved := int(learned.space.genes.is_state.sum())):
        return []
    return [
        "Cells of unlike types differ in the same way, as after a treatment or between batches. "
        f"The {counted(moved, 'marker gene')} that this moves played no part in naming types."
    ]


def _lead(
    scores: np.ndarray, of_types: np.ndarray, best: np.ndarray, rival: np.ndarray
) -> np.ndarray:
    """0 on the border between the two types, and 1 at the mean cell of the better one."""
    least = LEAST_USUAL_LEAD * np.ptp(of_types) + 1e-6
    usual = np.maximum(of_types[best, best] - of_types[best, rival], least)
    return np.clip((picked(scores, best) - picked(scores, rival)) / usual, *LEADS)


def _probabilities(scores: np.ndarray, best: np.ndarray, confidence: np.ndarray) -> np.ndarray:
    """The best type has the confidence, and the others share the rest by their scores."""
    cells, others = np.arange(len(best)), SHARPNESS * scores
    others[cells, best] = -np.inf
    probabilities = softmax(others, axis=1) * (1 - confidence)[:, None].astype(np.float32)
    probabilities[cells, best] = confidence
    return probabilities
