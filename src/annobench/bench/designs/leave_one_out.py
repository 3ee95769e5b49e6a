"""Holds out each dataset in turn, and pools the others as its reference."""

from annobench.bench.designs.transfer import Transfer


class LeaveOneOut(Transfer):
    question = "How well is a new study labelled from all the others?"
    runs_on = ("datasets",)
    pools_the_others = True


DESIGN = LeaveOneOut
