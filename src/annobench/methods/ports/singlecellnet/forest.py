"""Breiman's random forest for yes-or-no features, with the defaults of R's randomForest.

A tree is a table with a row for each node, parents before children. A row holds a feature and the
child for "no", which the child for "yes" follows; or `LEAF` and a class.
"""

import math

import numpy as np

from annobench.support.kernels import kernel
from annobench.support.threads import blocks, map_threads

LEAF = -1
TREES_PER_JOB = 100
WORD_BITS = 64
BLOCK_WORDS = 32


@kernel("i8(u1[:, ::1], i8[::1], i4[::1], i4[::1], i4[::1], i4[::1], i4[:, ::1])")
def _best_split(
    features: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    class_sizes: np.ndarray,
    pool: np.ndarray,
    yes: np.ndarray,
) -> int:
    """The best by Gini of some features drawn from `pool`, or `LEAF` if none splits the rows."""
    n_tried = yes.shape[1]
    for tried in range(n_tried):
        drawn = tried + int(np.random.random() * (len(pool) - tried))
        pool[tried], pool[drawn] = pool[drawn], pool[tried]
    yes[:] = 0
    for row in rows:
        kind, weight = classes[row], weights[row]
        for tried in range(n_tried):
            yes[kind, tried] += weight * features[row, np.uint32(pool[tried])]

    size = class_sizes.sum()
    best, best_purity = LEAF, 0.0
    for tried in range(n_tried):
        n_yes = yes_squares = no_squares = 0
        for kind in range(len(class_sizes)):
            n_yes += yes[kind, tried]
            yes_squares += yes[kind, tried] ** 2
            no_squares += (class_sizes[kind] - yes[kind, tried]) ** 2
        if 0 < n_yes < size:
            purity = yes_squares / n_yes + no_squares / (size - n_yes)
            if purity > best_purity:
                best, best_purity = pool[tried], purity
    return best


@kernel("i8(i4[::1])")
def _commonest(class_sizes: np.ndarray) -> int:
    """The largest class, with ties broken at random."""
    best, n_tied = 0, 1
    for kind in range(1, len(class_sizes)):
        if class_sizes[kind] > class_sizes[best]:
            best, n_tied = kind, 1
        elif class_sizes[kind] == class_sizes[best] > 0:
            n_tied += 1
            if np.random.random() * n_tied < 1:
                best = kind
    return best


@kernel("i4[:, ::1](u1[:, ::1], i8[::1], i8[::1])")
def _grow_tree(features: np.ndarray, classes: np.ndarray, sample: np.ndarray) -> np.ndarray:
    weights = np.bincount(sample).astype(np.int32)
    rows = np.flatnonzero(weights).astype(np.int32)
    pool = np.arange(features.shape[1]).astype(np.int32)
    class_sizes = np.empty(classes.max() + 1, dtype=np.int32)
    yes = np.empty((len(class_sizes), int(math.sqrt(len(pool)))), dtype=np.int32)
    tree = np.empty((2 * len(rows), 2), dtype=np.int32)
    spans = np.empty(tree.shape, dtype=np.int64)  # each node's stretch of `rows`
    spans[0] = 0, len(rows)
    node, n_nodes = 0, 1
    while node < n_nodes:
        start, stop = spans[node, 0], spans[node, 1]
        class_sizes[:] = 0
        for row in rows[start:stop]:
            class_sizes[classes[row]] += weights[row]
        feature = LEAF
        if class_sizes[classes[rows[start]]] < class_sizes.sum():
            members = rows[start:stop]
            feature = _best_split(features, classes, weights, members, class_sizes, pool, yes)
        if feature == LEAF:
            tree[node] = LEAF, _commonest(class_sizes)
        else:
            middle = start
            for position in range(start, stop):
                row = rows[position]
                rows[position], rows[middle] = rows[middle], row
                middle += 1 - features[row, feature]
            tree[node] = feature, n_nodes
            spans[n_nodes], spans[n_nodes + 1] = (start, middle), (middle, stop)
            n_nodes += 2
        node += 1
    return tree[:n_nodes]


@kernel("void(i4[:, ::1], u8[:, :, ::1], u2[:, :, :, ::1])")
def _add_votes(tree: np.ndarray, packed: np.ndarray, votes: np.ndarray) -> None:
    """Send the cells down a tree as sets of bits, 64 at a time."""
    reaching = np.empty((len(tree), BLOCK_WORDS), dtype=np.uint64)
    reaching[0] = ~np.uint64(0)
    for block in range(len(packed)):
        won = np.zeros((votes.shape[1], BLOCK_WORDS), dtype=np.uint64)
        for node in range(len(tree)):
            feature, target = tree[node, 0], tree[node, 1]
            if feature == LEAF:
                for word in range(BLOCK_WORDS):
                    won[target, word] |= reaching[node, word]
            else:
                for word in range(BLOCK_WORDS):
                    cells, yes = reaching[node, word], packed[block, feature, word]
                    reaching[target, word], reaching[target + 1, word] = cells & ~yes, cells & yes
        for kind in range(len(won)):
            octets = won[kind].view(np.uint8)
            for bit in range(8):
                tally = votes[block, kind, bit]
                for octet in range(len(octets)):
                    tally[octet] += (octets[octet] >> bit) & 1


@kernel("void(u1[:, ::1], i8[::1], i8[:, ::1], u4, u8[:, :, ::1], u2[:, :, :, ::1])")
def _grow_and_vote(
    features: np.ndarray,
    classes: np.ndarray,
    samples: np.ndarray,
    seed: int,
    packed: np.ndarray,
    votes: np.ndarray,
) -> None:
    np.random.seed(seed)  # Numba's own generator, of which each thread has one
    for tree in range(len(samples)):
        _add_votes(_grow_tree(features, classes, samples[tree]), packed, votes)


def _pack(features: np.ndarray) -> np.ndarray:
    """Blocks x features x words, with a bit for each cell."""
    block_cells = BLOCK_WORDS * WORD_BITS
    padded = np.pad(features.T, ((0, 0), (0, -len(features) % block_cells)))
    octets = np.packbits(padded.reshape(len(padded), -1, block_cells), axis=2, bitorder="little")
    return np.ascontiguousarray(octets.transpose(1, 0, 2)).view(np.uint64)


def vote_shares(
    features: np.ndarray,
    classes: np.ndarray,
    query_features: np.ndarray,
    n_trees: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Query cells x classes: the share of trees for each. Features are cells x features."""
    training = np.ascontiguousarray(features, dtype=np.uint8)
    packed = _pack(query_features)
    n_classes = classes.max() + 1
    samples = rng.integers(len(classes), size=(n_trees, len(classes)))
    seeds = rng.integers(2**32, size=n_trees, dtype=np.uint32)

    def vote(trees: slice) -> np.ndarray:
        votes = np.zeros((len(packed), n_classes, 8, BLOCK_WORDS * 8), dtype=np.uint16)
        _grow_and_vote(training, classes, samples[trees], seeds[trees.start], packed, votes)
        return votes

    votes = np.sum(map_threads(vote, blocks(n_trees, TREES_PER_JOB)), axis=0)
    return votes.transpose(0, 3, 2, 1).reshape(-1, n_classes)[: len(query_features)] / n_trees
