"""Cell-type names: their spelling, and their terms in the Cell Ontology."""
