"""Labelling a user's cells, outside any benchmark."""
