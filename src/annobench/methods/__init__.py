"""The annotation methods, and the contract that they keep."""
