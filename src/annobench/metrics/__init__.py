"""How a run is scored: plain functions, each with a record."""
