"""Writes a rule's `text` parameter, which can be too long for a command line."""

from pathlib import Path

Path(snakemake.output[0]).write_text(snakemake.params.text)  # noqa: F821
