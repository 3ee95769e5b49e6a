"""How many cells of each type each sample has, and whether doubt follows the condition."""

import pandas as pd

from annobench.annotation.summary import NO_TYPE

LEAST_GAP = 0.08  # between two conditions' shares of cells with some status
LEAST_ERRORS = 3  # and it must be this many standard errors, so that chance is no cause
LEAST_CELLS = 50  # in a condition that is compared
_DOUBTS = ["doubtful", "novel", "altered"]


def composition(labels: pd.Series, design: pd.DataFrame, name: str) -> pd.DataFrame:
    """A row for each sample: `sample`, any `condition`, and then each type's number of cells.

    A donor who is in two conditions has a row in each. Without donors, the sample is `name`.
    """
    types = pd.Categorical(labels.to_numpy(object))
    types = types.add_categories([NO_TYPE] if NO_TYPE not in types.categories else [])
    cells = design.filter(["group", "condition"]).rename(columns={"group": "sample"})
    if "sample" not in cells:
        cells.insert(0, "sample", name)
    keys = list(cells)
    sizes = cells.assign(type=types.fillna(NO_TYPE)).groupby([*keys, "type"], observed=True).size()
    counts = sizes.unstack(fill_value=0).rename(columns=str).rename_axis(columns=None)
    counts = counts.rename(columns={key: f"{key} (type)" for key in keys})
    return counts.reset_index().astype(dict.fromkeys(keys, "category")).rename(index=str)


def condition_warnings(status: pd.Series, conditions: pd.Series) -> list[str]:
    cells = pd.DataFrame({"status": status.array, "condition": conditions.array})
    counts = cells[cells["status"] != "empty"].value_counts().unstack(0, fill_value=0)
    counts = counts[counts.sum(axis=1) >= LEAST_CELLS]
    shares = counts.div(counts.sum(axis=1), axis=0).filter(_DOUBTS)
    errors = (shares * (1 - shares)).div(counts.sum(axis=1), axis=0).mul(2).max() ** 0.5
    return [
        f"{one.max():.0%} of the cells of {one.idxmax()} are {name}, against {one.min():.0%} of "
        f"{one.idxmin()}. A type that seems to differ between them may only have changed its "
        "state: look at its genes before you compare the counts."
        for name, one in shares.items()
        if one.max() - one.min() >= max(LEAST_GAP, LEAST_ERRORS * errors[name])
    ]
