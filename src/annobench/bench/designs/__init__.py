"""The kinds of experiment. Each is one file, named as the config names the kind.

A file sets `DESIGN` to a subclass of `config.experiments.ExperimentSpec`, which lists what there
is to declare. Reading a config imports these files, so they import NumPy and pandas late.
"""
