"""Marker lists, from a database in its published layout or from the user's own file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml

from annobench.errors import InputError, unknown_name
from annobench.genes.marker_matching import DATE
from annobench.io.download import unpack
from annobench.io.marker_tables import Database, read_marker_table
from annobench.io.sources import MarkerSpec, catalogue_entries
from annobench.io.unreadable import reading
from annobench.io.user_tables import open_text, suffix_of
from annobench.labels.spelling import case_notes
from annobench.support.caches import cache_folder
from annobench.support.notes import counted, some

DATABASE_SIZES = (5, 300)  # MACA's rule
SPECIES = {
    "human": r"\b(?:hs|human|homo sapiens)\b",
    "mouse": r"\b(?:mm|mouse|mus musculus)\b",
}
NO_GENE = {"", "NA", "N/A", "#N/A", "None", "nan", "NaN", "NULL", "null", "-", "~"}


@dataclass(frozen=True)
class MarkerLists:
    """Genes for each cell type, with the types in code-point order."""

    lists: dict[str, list[str]]
    notes: list[str]
    ontology_ids: dict[str, str]  # type -> `CL:0000236`, where the file gives one
    of_any_size: dict[str, list[str]]  # before those with too few or too many genes were dropped


def load_markers(spec: MarkerSpec, cache: Path) -> MarkerLists:
    """The lists that a config names. The first note of a catalogue entry states its release."""
    if spec.path is not None:
        return _read(spec.path, spec)
    entry = catalogue_entries()[str(spec.catalogue)]
    with TemporaryDirectory(dir=cache_folder(cache)) as scratch:
        markers = _read(unpack(entry.sources[0], cache, Path(scratch))[0], spec, entry.credit)
    return replace(markers, notes=[f"Markers: {entry.credit}", *markers.notes])


def read_markers(
    path: Path, species: str | None = None, tissue: str | Sequence[str] | None = None
) -> MarkerLists:
    """The lists in a file. A database that covers both species needs `species`."""
    if species is not None and species.lower() not in SPECIES:
        raise InputError(unknown_name("species", species, SPECIES))
    return _read(
        path, MarkerSpec.model_validate({"path": path, "species": species, "tissue": tissue})
    )


def _read(path: Path, spec: MarkerSpec, credit: str = "") -> MarkerLists:
    notes: list[str] = []
    database: Database | None = None
    with reading(path):
        if suffix_of(path) == ".gmt":
            rows = pd.DataFrame(_gmt_entries(path), columns=["type", "genes"])
        elif suffix_of(path) in (".yaml", ".yml", ".json"):
            rows = pd.DataFrame(_yaml_entries(path), columns=["type", "genes"])
        else:
            rows, database = read_marker_table(path, notes)
        if database and not credit:
            notes.append(f"Markers: {database.name}, in the release of the file {path.name}.")
        rows = _of_tissue(_of_species(rows, spec.species), spec.tissue)
        every = _lists(rows, split=not (database and database.has_one_gene_per_row))
        least, most = DATABASE_SIZES if database else (1, None)
        lists = _of_size(every, spec.min_markers or least, spec.max_markers or most, notes)
    return MarkerLists(lists, notes + case_notes(lists), _ontology_ids(rows, lists), every)


def _gmt_entries(path: Path) -> list[tuple[str, str]]:
    with open_text(path) as file:
        lines = [line.split("\t") for line in file if line.strip() and not line.startswith("#")]
    if short := [fields[0].strip() for fields in lines if len(fields) < 2]:
        raise InputError(
            f"a GMT line is a name, a description and genes, between tabs: {some(short, 1)}"
        )
    return [(fields[0].strip(), ",".join(fields[2:])) for fields in lines]


def _yaml_entries(path: Path) -> list[tuple[str, str]]:
    """Nodes are read as text, so that a gene `NO` is no boolean and a repeated type is not lost."""
    with open_text(path) as file:
        root = yaml.compose(file, Loader=yaml.SafeLoader)
    layout = "it must map each type to its genes, as in `B cell: [MS4A1, CD79A]`"
    if not isinstance(root, yaml.MappingNode):
        raise InputError(layout)
    entries = []
    for name, genes in root.value:
        nodes = genes.value if isinstance(genes, yaml.SequenceNode) else [genes]
        if not all(isinstance(node, yaml.ScalarNode) for node in [name, *nodes]):
            raise InputError(f"line {name.start_mark.line + 1}: {layout}")
        entries.append((name.value.strip(), ",".join(node.value for node in nodes)))
    return entries


def _of_species(rows: pd.DataFrame, species: str | None) -> pd.DataFrame:
    """A row is left out only if it names the other species alone."""
    if "species" not in rows:
        return rows
    names = {name: rows["species"].str.contains(text, case=False) for name, text in SPECIES.items()}
    only = {
        "human": names["human"] & ~names["mouse"],
        "mouse": names["mouse"] & ~names["human"],
    }
    if species is None:
        if only["human"].any() and only["mouse"].any():
            raise InputError("it has markers for human and for mouse. Choose a species.")
        return rows
    other = only["mouse" if species == "human" else "human"]
    if len(rows) and other.all():
        raise InputError(f"it has no markers for {species}")
    return rows[~other]


def _of_tissue(rows: pd.DataFrame, tissues: list[str] | None) -> pd.DataFrame:
    if tissues is None:
        return rows
    columns = rows.filter(like="tissue")
    if columns.columns.empty:
        raise InputError("it has no tissue column, so a tissue can't be chosen")
    keep = pd.Series(False, index=rows.index)
    for tissue in tissues:
        found = (columns.map(str.casefold) == tissue.strip().casefold()).any(axis="columns")
        if not found.any():
            raise InputError(unknown_name("tissue", tissue, set(columns.to_numpy().ravel())))
        keep |= found
    return rows[keep]


def _lists(rows: pd.DataFrame, *, split: bool) -> dict[str, list[str]]:
    genes: dict[str, list[str]] = defaultdict(list)
    for name, text in zip(rows["type"], rows["genes"], strict=True):
        genes[name].extend(_split_genes(text) if split else {text} - NO_GENE)
    return {name: list(dict.fromkeys(genes[name])) for name in sorted(genes)}


def _split_genes(text: str) -> Iterable[str]:
    """CellMarker puts gene families in square brackets. A date stays whole, to be reported."""
    for piece in re.split(r"[,;|\[\]]", text):
        genes = [piece.strip()] if DATE.fullmatch(piece.strip()) else piece.split()
        yield from (gene.strip("'\"") for gene in genes if gene not in NO_GENE)


def _of_size(
    lists: dict[str, list[str]], least: int, most: int | None, notes: list[str]
) -> dict[str, list[str]]:
    kept = {
        name: genes for name, genes in lists.items() if least <= len(genes) <= (most or len(genes))
    }
    rule = f"at least {counted(least, 'gene')}" if most is None else f"{least} to {most} genes"
    if not kept:
        raise InputError(f"no marker list has {rule}")
    if dropped := [name for name in lists if name not in kept]:
        notes.append(
            f"Kept the {counted(len(kept), 'marker list')} with {rule}, and dropped "
            f"{some(dropped, 10)}."
        )
    return kept


def _ontology_ids(rows: pd.DataFrame, types: Iterable[str]) -> dict[str, str]:
    """The id that most of a type's rows give."""
    if "ontology_id" not in rows:
        return {}
    ids = "CL:" + rows["ontology_id"].str.extract(r"^CL[_:](\d{7})$", expand=False).dropna()
    commonest = ids.groupby(rows["type"]).agg(lambda given: given.mode()[0])
    return {name: commonest[name] for name in types if name in commonest}


def marker_lists(
    markers: Mapping[str, Sequence[str]] | str | PathLike,
    species: str | None,
    tissue: str | Sequence[str] | None,
    notes: list[str],
) -> Mapping[str, Sequence[str]]:
    """From a file, or from a mapping as a user types it."""
    if isinstance(markers, str | PathLike):
        found = read_markers(Path(markers).expanduser(), species, tissue)
        notes += found.notes
        return found.lists
    if tissue is not None:
        raise InputError("`tissue` chooses from a marker file, and the markers are not a file")
    if not isinstance(markers, Mapping):
        raise InputError("markers must be a mapping from cell type to genes, or a file's path")
    return {
        str(name): [genes] if isinstance(genes, str) else [str(gene) for gene in genes]
        for name, genes in markers.items()
    }
