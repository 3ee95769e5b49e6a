"""Marker lists in the spelling of the data's genes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from annobench.errors import InputError
from annobench.genes.matching import (
    advice_on_names,
    describe_names,
    gene_keys,
    link_genes,
    respelling_notes,
    rules_used,
)
from annobench.support.notes import some

# PanglaoDB writes C1orf54 as C1ORF54, and ends two symbols with a space. The published tools miss
# those genes, and SCINA's labels turn on such single ones.
MISSED_BY_PACKAGES = re.compile(r"C[\dXY]+ORF\d+|.*\s")
DATABASE_GENES = 1000
_MONTH = "(jan|feb|mar|mrz|apr|may|jun|jul|aug|sept?|o[ck]t|nov|de[cz])"
DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}([-. ]\d+)?|{_MONTH}[- ]\d\d|\d+[-/.]\d+[-/.]\d+( [\d:]+)?", re.IGNORECASE
)


@dataclass(frozen=True)
class MarkerMatch:
    """Marker lists spelled as the data's genes."""

    markers: dict[str, list[str]]
    rules: dict[str, int]
    notes: list[str]


def match_markers(
    markers: Mapping[str, Sequence[str]],
    var: pd.DataFrame,
    *,
    keep_empty: bool = False,
    as_published: bool = False,
) -> MarkerMatch:
    """Respell markers as the data's genes. Absent genes stay in their lists.

    A list with no gene in the data is dropped, unless `keep_empty`. With `as_published`, a
    database's genes that the published tools miss stay unmatched.
    """
    names = pd.Index(sorted({gene for genes in markers.values() for gene in genes}), dtype=object)
    keys = gene_keys(pd.DataFrame(index=names.str.strip()))
    if as_published and len(names) >= DATABASE_GENES:
        keys = keys[~names.str.fullmatch(MISSED_BY_PACKAGES) | names.isin(var.index)]
    links = link_genes(keys, gene_keys(var), exclusive=False)
    if links.empty:
        raise InputError(
            f"no marker is among the data's genes. The markers are {describe_names(names)}; "
            f"the data has {describe_names(var.index)}. {advice_on_names(names, var.index)}"
        )
    respelled = links[names[links["ours"]] != var.index[links["theirs"]]]
    notes = respelling_notes("marker", respelled, names, var.index)
    if dates := [name for name in names if DATE.fullmatch(name)]:
        notes.append(
            f"Some markers look like gene names that a spreadsheet turned into dates: "
            f"{some(dates, 30)}. The genes were not guessed; correct them in the marker file."
        )
    spelled: dict[str, list[str]] = {}
    for name, gene in zip(names[links["ours"]], var.index[links["theirs"]], strict=True):
        spelled.setdefault(name, []).append(gene)
    empty = [name for name, genes in markers.items() if spelled.keys().isdisjoint(genes)]
    if empty:
        outcome = "kept" if keep_empty else "dropped"
        notes.append(f"Marker lists with no gene in the data were {outcome}: {some(empty, 200)}.")
    lists = {
        name: list(dict.fromkeys(one for gene in genes for one in spelled.get(gene, [gene])))
        for name, genes in markers.items()
        if keep_empty or name not in empty
    }
    return MarkerMatch(lists, rules_used(links), notes)
