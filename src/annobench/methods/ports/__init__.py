"""Python ports of R packages, each held to its package's output."""
