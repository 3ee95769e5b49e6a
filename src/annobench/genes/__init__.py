"""Genes: their names, their orthologues, and which of them two datasets share."""
