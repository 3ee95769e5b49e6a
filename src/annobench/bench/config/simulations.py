"""A simulation: Splat's parameters, at one or more levels and seeds."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from annobench.bench.config.splat import SplatParameters
from annobench.support.limits import check_limit
from annobench.support.schema import Section


class Draw(Section):
    """One level and seed of a simulation."""

    section: Literal["simulations"] = "simulations"
    simulator: Literal["python", "splatter"]
    splat: SplatParameters
    seed: int
    apart: bool
    min_genes: int
    min_cells: int


class SimulationSpec(Section):
    """Each level and seed gives a pair: true counts as reference, those after dropout as query."""

    splat: dict[str, Any] = {}  # SplatParameters, or `n_groups` for that many equal groups
    levels: dict[str, dict[str, Any]] = {}  # what each level of a series changes in `splat`
    seeds: list[int] = Field(default=[1], min_length=1)
    apart: bool = False  # the query's cells are drawn apart from the reference's
    min_genes: int = Field(default=200, ge=0)
    min_cells: int = Field(default=3, ge=0)

    @property
    def n_cases(self) -> int:
        return max(1, len(self.levels)) * len(set(self.seeds))

    @property
    def most_entries(self) -> int:
        """Cells x genes of its largest draw."""
        sizes = (one.n_cells * one.n_genes for _, one in self.settings())
        return max(sizes) * (2 if self.apart else 1)

    def settings(self) -> Iterator[tuple[str, SplatParameters]]:
        """Each level's name and parameters. Without levels there is one, named ""."""
        for level, changes in (self.levels or {"": {}}).items():
            values = self.splat | changes
            if isinstance(n_groups := values.pop("n_groups", None), int):
                check_limit("cell types", n_groups)
                values["group_prob"] = [1] * n_groups
            yield level, SplatParameters(**values)
