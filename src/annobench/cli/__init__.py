"""The `annobench` command."""
