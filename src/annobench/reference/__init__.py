"""Labelled cells to learn from: pooled, trained into a model, or saved."""
