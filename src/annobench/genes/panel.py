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

    @classmethod
    def of_reports(cls, reports: pd.DataFrame) -> Self:
        """Every type of a database, with its most reported genes first."""
        counts = reports[~reports["lacks"]].groupby(["type", "gene"], sort=False).size()
        lists: dict[str, list[str]] = {}
        for name, gene in counts.sort_values(ascending=False, kind="stable").index:
            lists.setdefault(name, []).append(gene)
        return cls(dict(sorted(lists.items())), reports=reports)

    def ontology_ids(self, *, of_reports: bool) -> dict[str, str]:
        """Every type that a method can be given, with the id from its database or else ""."""
        ids = dict.fromkeys(self, "")
        if self.reports is not None:
            given = dict(zip(self.reports["type"], self.reports["ontology_id"], strict=True))
            ids = given if of_reports else {name: given.get(name, "") for name in ids}
        for panel in self.by_species.values():
            own = panel.ontology_ids(of_reports=of_reports)
            ids |= {name: term or ids.get(name, "") for name, term in own.items()}
        return ids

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
