"""Garnett: an elastic net trained on the reference cells that the markers pick out."""
