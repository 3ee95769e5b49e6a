"""`adaptive`: a linear classifier that learns from the query too, and knows when to doubt."""
