"""The largest input that is accepted, checked before it takes memory wherever a format allows."""

from annobench.errors import InputError

LIMITS = {
    "cells": 2_000_000,
    "genes": 200_000,
    "cell types": 1_000,
    "non-zero counts": 2**31 - 1,
    "simulated values": 5 * 10**9,  # cells x genes
    "runs": 200_000,
    "jobs": 20_000,
}


def check_limit(what: str, number: int, advice: str = "") -> None:
    """Refuse more of `what` than its limit."""
    if number > LIMITS[what]:
        raise InputError(
            f"{number:,} {what} is over the limit of {LIMITS[what]:,}. {advice}".strip()
        )


def check_size(n_cells: int, n_genes: int, n_stored: int = 0) -> None:
    """Refuse a matrix that is too large."""
    check_limit("cells", n_cells, "Split the file, or leave out empty droplets.")
    check_limit("genes", n_genes, "Are genes and cells the other way round?")
    check_limit("non-zero counts", n_stored, "Split the file.")
