"""From a checked config to the jobs of the workflow. Reads no data."""
