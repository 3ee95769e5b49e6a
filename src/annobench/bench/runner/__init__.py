"""Isolates, limits and measures every run of a method."""
