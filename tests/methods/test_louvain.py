import random
from itertools import combinations

import numpy as np

from annobench.methods.steps.louvain import louvain


def ring(n_cells):
    cells = np.arange(n_cells)
    return np.column_stack([cells, np.roll(cells, 1)])


def test_clusters_are_numbered_by_decreasing_size():
    cliques = [range(4), range(4, 12), range(12, 18)]
    edges = [pair for clique in cliques for pair in combinations(clique, 2)] + [(0, 4), (4, 12)]
    assert louvain(np.array(edges), 19, 1, 0).tolist() == [2] * 4 + [0] * 8 + [1] * 6 + [3]


def test_the_seed_alone_decides_and_the_global_generator_is_untouched():
    state = random.getstate()
    first, other, again = (louvain(ring(200), 200, 1, seed).tolist() for seed in (1, 2, 1))
    assert first == again != other
    assert random.getstate() == state


def test_a_higher_resolution_gives_more_clusters():
    assert louvain(ring(200), 200, 4, 0).max() > louvain(ring(200), 200, 0.5, 0).max()


def test_weights_decide_the_split():
    for weights, partner in (([9.0, 1, 9, 1], 3), ([1.0, 9, 1, 9], 1)):
        clusters = louvain(ring(4), 4, 1, 0, np.array(weights))
        assert np.flatnonzero(clusters == clusters[0]).tolist() == [0, partner]


def test_cells_without_edges_stay_apart():
    assert louvain(np.empty((0, 2), int), 3, 1, 0).tolist() == [0, 1, 2]
