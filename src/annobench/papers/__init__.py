"""One folder for each paper. The engine finds them through `annobench.paper`, and imports none."""
