"""One folder for each paper. The engine finds them through `paper.py`, and imports none."""
