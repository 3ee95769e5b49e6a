"""The papers' findings as data, and the rules that give each a verdict."""
