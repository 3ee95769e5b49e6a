"""The figures of any study, and the rows of panels that papers build theirs from."""
