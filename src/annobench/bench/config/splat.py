"""The parameters of a Splat simulation, shared by the Python simulator and Splatter's adapter."""

from numbers import Real
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from annobench.support.limits import check_limit
from annobench.support.schema import Section


def _as_sequence(value: Any) -> Any:
    return [value] if isinstance(value, Real | str) else value


Probability = Annotated[float, Field(ge=0, le=1)]
NonNegative = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
OneOrMore = BeforeValidator(_as_sequence)

PER_GROUP = ("de_prob", "de_down_prob", "de_fac_loc", "de_fac_scale")


class SplatParameters(Section):
    """Splatter's parameters and defaults for one batch, but with Huang et al.'s dropout.

    Each `de_` parameter holds one value for all groups, or one for each.
    """

    model_config = ConfigDict(allow_inf_nan=False)

    n_cells: int = Field(default=100, ge=1)
    n_genes: int = Field(default=10_000, ge=1)
    group_prob: Annotated[tuple[NonNegative, ...], OneOrMore] = (1.0,)  # rescaled to sum to 1

    mean_shape: Positive = 0.6
    mean_rate: Positive = 0.3
    lib_loc: float = 11
    lib_scale: NonNegative = 0.2
    out_prob: Probability = 0.05
    out_fac_loc: float = 4
    out_fac_scale: NonNegative = 0.5

    de_prob: Annotated[tuple[Probability, ...], OneOrMore] = (0.1,)
    de_down_prob: Annotated[tuple[Probability, ...], OneOrMore] = (0.5,)
    de_fac_loc: Annotated[tuple[float, ...], OneOrMore] = (0.1,)
    de_fac_scale: Annotated[tuple[NonNegative, ...], OneOrMore] = (0.4,)

    bcv_common: NonNegative = 0.1
    bcv_df: Positive = 60
    dropout_mid: float | None = 1  # None turns dropout off
    dropout_shape: float = -0.5

    @model_validator(mode="after")
    def _fits_the_groups(self) -> Self:
        check_limit("cells", self.n_cells)
        check_limit("genes", self.n_genes)
        check_limit("cell types", self.n_groups)
        check_limit("simulated values", self.n_cells * self.n_genes, "That is n_cells x n_genes.")
        if sum(self.group_prob) == 0:
            raise ValueError("group_prob needs at least one value above 0")
        for name in PER_GROUP:
            given = len(getattr(self, name))
            if given not in (1, self.n_groups):
                raise ValueError(
                    f"{name} has {given} values but group_prob has {self.n_groups}; "
                    "give one value, or one for each group"
                )
        return self

    @property
    def n_groups(self) -> int:
        return len(self.group_prob)

    @property
    def group_shares(self) -> tuple[float, ...]:
        """`group_prob`, rescaled to sum to 1."""
        total = sum(self.group_prob)
        return tuple(weight / total for weight in self.group_prob)

    def per_group(self, name: str) -> tuple[float, ...]:
        """A `de_` parameter with a value for every group."""
        values = getattr(self, name)
        return values * (self.n_groups // len(values))
