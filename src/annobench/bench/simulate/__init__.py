"""The Splat simulation, in Python and through Splatter."""
