"""Tasks: their recipes, the random draws behind them, and the hiding of answers."""
