"""Writes a rule's `text` parameter, which can be too long for a command line."""

from pathlib import Path

from annobench.files import atomic

with atomic(Path(snakemake.output[0])) as partial:  # noqa: F821
    partial.write_text(snakemake.params.text)  # noqa: F821
