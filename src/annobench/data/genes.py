"""Recognising one gene under two spellings. An ambiguous name is never matched."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annobench.data.notes import counted, some
from annobench.errors import InputError

LEAST_OVERLAP = 0.05  # of the shorter gene list; spike-ins alone stay under it
# PanglaoDB writes C1orf54 as C1ORF54, which the published tools leave unmatched. SCINA's labels
# turn on such single genes, so a whole database must give them the genes that they had.
UPPER_ORF = re.compile(r"C[\dXY]+ORF\d+")
DATABASE_GENES = 1000
ENSEMBL_ID = r"^(ENS[A-Z]*G\d+)(?:\.\d+)?$"
_MONTH = "(jan|feb|mar|mrz|apr|may|jun|jul|aug|sept?|o[ck]t|nov|de[cz])"
DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}([-. ]\d+)?|{_MONTH}[- ]\d\d|\d+[-/.]\d+[-/.]\d+( [\d:]+)?", re.IGNORECASE
)


@dataclass(frozen=True)
class GeneMatch:
    """Unique names for each side's columns, in their order, with shared genes spelled alike."""

    reference: pd.Index
    query: pd.Index
    notes: list[str]


@dataclass(frozen=True)
class MarkerMatch:
    """Marker lists spelled as `genes`, the names for the data's columns."""

    markers: dict[str, list[str]]
    genes: pd.Index
    notes: list[str]


def match_genes(reference: pd.DataFrame, query: pd.DataFrame) -> GeneMatch:
    """Give the query's genes the reference's spelling. Takes the two `.var` frames."""
    partner = np.full(len(query), -1)
    notes = []
    for (how, theirs), (_, ours) in zip(_keys(reference), _keys(query), strict=True):
        free = theirs.drop(partner[partner >= 0])
        found = _look_up(_unambiguous(ours[partner < 0]), free)
        partner[found.index] = found
        if how and len(found):
            notes.append(_matched_note("gene", how, query.index[found.index], reference, found))
    shared = int((partner >= 0).sum())
    if shared < max(1, LEAST_OVERLAP * min(len(reference), len(query))):
        raise InputError(
            f"the reference and the query share only {counted(shared, 'gene')}. The reference has "
            f"{_describe(reference.index)}; the query has {_describe(query.index)}. Use the same "
            "kind of name in both, or add a gene column `symbol` to the one with Ensembl ids."
        )
    names = np.where(partner >= 0, reference.index[partner], query.index)
    return GeneMatch(reference.index, pd.Index(names), notes)


def match_markers(
    markers: Mapping[str, Sequence[str]], var: pd.DataFrame, *, keep_empty: bool = False
) -> MarkerMatch:
    """Respell markers as the data's genes. Absent genes stay in their lists.

    A list with no gene in the data is dropped, unless `keep_empty`.
    """
    names = pd.Index(sorted({gene for genes in markers.values() for gene in genes}), dtype=object)
    partner = np.full(len(names), -1)
    is_database = len(names) >= DATABASE_GENES
    exact_only = np.array([is_database and bool(UPPER_ORF.fullmatch(name)) for name in names], bool)
    notes = []
    for (how, theirs), (_, ours) in zip(_keys(var), _keys(pd.DataFrame(index=names)), strict=True):
        found = _look_up(ours[(partner < 0) & ~(exact_only & bool(how))], theirs)
        partner[found.index] = found
        if how and len(found):
            notes.append(_matched_note("marker", how, names[found.index], var, found))
    if not (partner >= 0).any():
        raise InputError(
            f"no marker is among the data's genes. The markers are {_describe(names)}; the data "
            f"has {_describe(var.index)}. Use the same kind of name in both, or add a gene "
            "column `symbol` to the data."
        )
    if dates := [name for name in names if DATE.fullmatch(name)]:
        notes.append(
            f"Some markers look like gene names that a spreadsheet turned into dates: "
            f"{some(dates, 30)}. The genes were not guessed; correct them in the marker file."
        )
    spelled = dict(zip(names[partner >= 0], var.index[partner[partner >= 0]], strict=True))
    empty = [name for name, genes in markers.items() if spelled.keys().isdisjoint(genes)]
    if empty:
        outcome = "kept" if keep_empty else "dropped"
        notes.append(f"Marker lists with no gene in the data were {outcome}: {some(empty, 200)}.")
    lists = {
        name: list(dict.fromkeys(spelled.get(gene, gene) for gene in genes))
        for name, genes in markers.items()
        if keep_empty or name not in empty
    }
    return MarkerMatch(lists, var.index, notes)


def _keys(var: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Ways to identify each gene, from the surest to the loosest, indexed by position."""
    names = pd.Series(var.index, dtype=object)

    def column_or_name(column: str) -> pd.Series:
        if column not in var:
            return names
        values = pd.Series(var[column].to_numpy(), dtype=object)
        return values.where(values.notna() & (values != ""), names)

    symbols = column_or_name("symbol")
    yield "", names
    yield "by Ensembl id", column_or_name("ensembl_id").str.extract(ENSEMBL_ID, expand=False)
    yield "through the symbol column", symbols
    yield "regardless of case", symbols.str.casefold()
    # R turns HLA-A into HLA.A, and Seurat turns A_B into A-B.
    yield "regardless of punctuation", symbols.str.casefold().str.replace("[._]", "-", regex=True)


def _unambiguous(keys: pd.Series) -> pd.Series:
    return keys.dropna().drop_duplicates(keep=False)


def _look_up(keys: pd.Series, among: pd.Series) -> pd.Series:
    among = _unambiguous(among)
    return keys.map(pd.Series(among.index, index=among.to_numpy())).dropna().astype(int)


def _matched_note(noun: str, how: str, names: pd.Index, var: pd.DataFrame, found: pd.Series) -> str:
    example = f"{names[0]!r} with {var.index[found.iloc[0]]!r}"
    return f"Matched {counted(len(found), noun)} {how}, such as {example}."


def _describe(names: pd.Index) -> str:
    are_ids = sum(bool(re.match(ENSEMBL_ID, name)) for name in names) > len(names) / 2
    examples = some(names[:: max(1, len(names) // 3)][:3])
    return f"{counted(len(names), 'Ensembl id' if are_ids else 'symbol')} such as {examples}"
