"""From stored predictions to scores, intervals, tests, ranks and a recommendation."""
