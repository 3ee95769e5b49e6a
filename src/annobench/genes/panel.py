"""Marker lists, with what else their source says about them."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import pandas as pd

Lists = Mapping[str, Sequence[str]]


class Panel(dict[str, list[str]]):
    """Each type's markers, which is all that most methods use.

    - `lacking` has the genes that a type must not show.
    - `reports` has a database's entries, of every tissue. Each row is a `gene` that a `source`
      gives for a `type` in a `tissue`. It `lacks` if the type must not show the gene, and
      `is_asked_for` if the user named the tissue. `ontology_id` and `source` can be empty.
    - `by_species` has a panel for each species, where the data's genes are to choose one.
    - `notes` say how such a panel was made, once it is chosen.
    """

    def __init__(
        self,
        lists: Lists,
        lacking: Lists | None = None,
        reports: pd.DataFrame | None = None,
        by_species: Mapping[str, "Panel"] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__({name: list(genes) for name, genes in lists.items()})
        self.lacking = {
            name: list(genes) for name, genes in (lacking or {}).items() if genes and name in self
        }
        self.reports = reports
        self.by_species = dict(by_species or {})
        self.notes = list(notes)

    @classmethod
    def of(cls, markers: Lists) -> Self:
        return markers if isinstance(markers, cls) else cls(markers)

    def as_json(self) -> dict[str, Any]:
        return {
            "lists": dict(self),
            "lacking": self.lacking,
            "reports": None if self.reports is None else self.reports.to_dict("list"),
            "by_species": {name: panel.as_json() for name, panel in self.by_species.items()},
            "notes": self.notes,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        reports = None if fields["reports"] is None else pd.DataFrame(fields["reports"])
        by_species = {name: cls.from_json(one) for name, one in fields["by_species"].items()}
        return cls(fields["lists"], fields["lacking"], reports, by_species, fields["notes"])
