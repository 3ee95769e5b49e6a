"""The layouts of marker tables, brought to one: rows with a `type` and its `genes`."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from annobench.errors import InputError
from annobench.io.user_tables import find_column, plain, read_table
from annobench.support.notes import counted, some


@dataclass(frozen=True)
class Database:
    """A published layout: our name for each column -> theirs."""

    name: str
    columns: dict[str, str]

    @property
    def has_one_gene_per_row(self) -> bool:
        return self.columns["genes"] == PANGLAODB_GENES


# Two of its symbols end in a space. It is kept, since the published tools miss those genes by it.
PANGLAODB_GENES = "official gene symbol"

DATABASES = [
    Database("PanglaoDB", {
        "type": "cell type", "genes": PANGLAODB_GENES, "species": "species",
        "tissue": "organ",
    }),
    Database("CellMarker 1", {
        "type": "cellName", "genes": "geneSymbol", "species": "speciesType",
        "tissue": "tissueType", "ontology_id": "CellOntologyID",
    }),
    Database("CellMarker 2", {
        "type": "cell_name", "genes": "Symbol", "species": "species", "tissue": "tissue_type",
        "tissue_class": "tissue_class", "ontology_id": "cellontology_id",
    }),
]  # fmt: skip

# In CellMarker's layouts `cell_type` only says normal or cancer, so `cell_name` comes first.
OWN_COLUMNS = {
    "type": ["cell_name", "cell_type", "cell_types", "label", "type", "cluster", "group"],
    "genes": ["official_gene_symbol", "gene_symbol", "symbol", "gene", "genes", "gene_name",
              "marker", "markers", "marker_gene", "marker_genes", "names", "feature"],
    "species": ["species"],
    "tissue": ["tissue", "organ"],
    "ontology_id": ["ontology_id", "cell_ontology_id"],
    "fold_change": ["avg_log2FC", "avg_logFC", "logfoldchanges", "logFC", "log2FC"],
}  # fmt: skip

LAYOUTS = "Give it the columns `cell_type` and `gene`, or a column of genes under each type's name."


def read_marker_table(path: Path, notes: list[str]) -> tuple[pd.DataFrame, Database | None]:
    """The rows, and the database if the table is one."""
    table = read_table(
        path, [*OWN_COLUMNS["type"], *OWN_COLUMNS["genes"]], verbatim=PANGLAODB_GENES
    )
    for database in DATABASES:
        found = {ours: find_column(table, theirs) for ours, theirs in database.columns.items()}
        if all(found.values()):
            return pd.DataFrame({ours: table[column] for ours, column in found.items()}), database

    found = {ours: find_column(table, *spellings) for ours, spellings in OWN_COLUMNS.items()}
    rows = pd.DataFrame({ours: table[column] for ours, column in found.items() if column})
    numbered = [name for name in table if re.fullmatch(r"(gene|marker)\d+", plain(name))]
    if "type" in rows and numbered:
        rows["genes"] = [",".join(genes) for genes in table[numbered].to_numpy()]
    if "type" not in rows and "genes" not in rows:
        return _from_wide(table), None
    if "type" not in rows or "genes" not in rows:
        raise InputError(f"its columns are {some(table.columns, 10)}. {LAYOUTS}")
    untyped = rows[(rows["type"] == "") & (rows["genes"] != "")]
    if len(untyped):
        raise InputError(
            f"row {untyped.index[0]} has genes but no cell type. Write the type in every row."
        )
    return _without_lowered(rows[rows["type"] != ""], notes), None


def _without_lowered(rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A table of differential expression also lists the genes that a type lacks."""
    if "fold_change" not in rows:
        return rows
    is_lowered = rows["fold_change"].str.match(r"[-−].*\d")
    if is_lowered.any():
        notes.append(f"Left out {counted(is_lowered.sum(), 'marker')} with a negative fold change.")
    return rows[~is_lowered]


def _from_wide(table: pd.DataFrame) -> pd.DataFrame:
    if table.empty:
        raise InputError(f"it has a header and nothing else. {LAYOUTS}")
    is_numbers = table.apply(lambda genes: genes.str.fullmatch(r"[\d.,]*").all() and genes.any())
    is_unnamed = table.columns.str.startswith("Unnamed: ")
    table = table.loc[:, ~(is_numbers & is_unnamed)]  # row numbers
    for name, column in table.items():
        genes = column[~column.isin(["", "NA"])]
        is_repetitive = len(genes) > 2 and genes.nunique() <= 0.6 * len(genes)
        has_words = genes.str.contains(r"[a-z] [a-z]{2}").any()
        if is_repetitive or has_words or is_numbers[name] or str(name).startswith("Unnamed: "):
            raise InputError(f"the column {name!r} is not a named list of genes. {LAYOUTS}")
    return table.melt(var_name="type", value_name="genes")
