"""scID: weighted marker scores, and a mixture that tells which cells match each type."""
