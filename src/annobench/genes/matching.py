"""Recognising one gene under two spellings. An ambiguous name is never matched."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annobench.errors import InputError
from annobench.genes.names import ENSEMBL_ID
from annobench.genes.orthologues import LARGEST_FAMILY, orthologue_pairs, species_of
from annobench.support.notes import counted, some

LEAST_OVERLAP = 0.05  # of the shorter gene list; spike-ins alone stay under it
BY_ID, BY_NAME, AS_ORTHOLOGUES = "by Ensembl id", "by name", "as orthologues"


@dataclass(frozen=True)
class GeneMatch:
    """Names for each side's columns, in their order, with shared genes spelled alike.

    Columns that get one name, as Ins1 and Ins2 do beside INS, are to be summed.
    """

    reference: pd.Index
    query: pd.Index
    rules: dict[str, int]  # how many of the query's genes each rule matched
    notes: list[str]


def match_genes(reference: pd.DataFrame, query: pd.DataFrame) -> GeneMatch:
    """Give the query's genes the reference's spelling. Takes the two `.var` frames."""
    links = link_genes(gene_keys(query), gene_keys(reference), exclusive=True)
    if links["ours"].nunique() < max(1, LEAST_OVERLAP * min(len(reference), len(query))):
        raise InputError(
            f"the reference and the query share only {counted(len(links), 'gene')}. The reference "
            f"has {describe_names(reference.index)}; the query has {describe_names(query.index)}. "
            + advice_on_names(reference.index, query.index)
        )
    theirs, ours = reference.index.to_numpy(object).copy(), query.index.to_numpy(object).copy()
    theirs[links["theirs"]] = theirs[links.groupby("ours")["theirs"].transform("min")]
    is_namesake = query.index.isin(reference.index)
    ours[is_namesake] += " (another gene)"
    ours[links["ours"]] = theirs[links["theirs"]]
    respelled = links[query.index[links["ours"]] != reference.index[links["theirs"]]]
    notes = respelling_notes("gene", respelled, query.index, reference.index)
    return GeneMatch(pd.Index(theirs), pd.Index(ours), rules_used(links), notes)


def gene_keys(var: pd.DataFrame) -> pd.DataFrame:
    """Each gene's name, symbol and Ensembl id, indexed by position."""
    names = pd.Series(var.index, dtype=object)

    def column_or_name(column: str) -> pd.Series:
        if column not in var:
            return names
        values = pd.Series(var[column].to_numpy(), dtype=object)
        return values.where(values.notna() & (values != ""), names)

    is_id = re.compile(ENSEMBL_ID).fullmatch
    found = (
        isinstance(name, str) and is_id(name) for name in column_or_name("ensembl_id").to_numpy()
    )
    ids = pd.Series([one[1] if one else None for one in found], dtype=object)
    return pd.DataFrame({"name": names, "symbol": column_or_name("symbol"), "id": ids})


def link_genes(ours: pd.DataFrame, theirs: pd.DataFrame, *, exclusive: bool) -> pd.DataFrame:
    """Positions on each side, and the rule that joined them, from the surest to the loosest.

    If `exclusive`, a gene of theirs that has its partner gets no other.
    """
    found = [pd.DataFrame({"ours": [], "theirs": []}, dtype=int).assign(rule="")]
    species = None

    def add(rule: str, pairs: pd.DataFrame) -> None:
        nonlocal ours, theirs
        pairs = pairs[~_disagree(ours["id"][pairs["ours"]], theirs["id"][pairs["theirs"]])]
        found.append(pairs[["ours", "theirs"]].assign(rule=rule))
        ours = ours.drop(pairs["ours"])
        theirs = theirs.drop(pairs["theirs"]) if exclusive else theirs

    def by(rule: str, our_keys: pd.Series, their_keys: pd.Series) -> None:
        our_keys = _unambiguous(our_keys) if exclusive else our_keys.dropna()
        add(rule, _join(our_keys, _unambiguous(their_keys)))

    all_symbols = ours["symbol"], theirs["symbol"]
    by(BY_ID, ours["id"], theirs["id"])
    by(BY_NAME, ours["name"], theirs["name"])
    by("by symbol", ours["symbol"], theirs["symbol"])
    if len(ours) and len(theirs):
        species = tuple(map(species_of, all_symbols))
    orthologues = None
    if species and set(species) == {"human", "mouse"}:
        orthologues = orthologue_pairs().rename(columns={species[0]: "our", species[1]: "their"})
        only = orthologues[orthologues["one_to_one"]].set_index("our")["their"]
        by(AS_ORTHOLOGUES, _folded(ours).map(only), _folded(theirs))
    by("regardless of case", _folded(ours), _folded(theirs))
    # R turns HLA-A into HLA.A, and Seurat turns A_B into A-B.
    loosely = (_folded(side).str.replace("[._]", "-", regex=True) for side in (ours, theirs))
    by("regardless of punctuation", *loosely)
    if orthologues is not None:
        add(AS_ORTHOLOGUES, _families(_folded(ours), _folded(theirs), orthologues))
    return pd.concat(found, ignore_index=True)


def _folded(keys: pd.DataFrame) -> pd.Series:
    return keys["symbol"].str.casefold()


def _unambiguous(keys: pd.Series) -> pd.Series:
    return keys.dropna().drop_duplicates(keep=False)


def _join(ours: pd.Series, theirs: pd.Series) -> pd.DataFrame:
    """`theirs` are distinct."""
    at = pd.Index(theirs, dtype=object).get_indexer(pd.Index(ours, dtype=object))
    return pd.DataFrame({"ours": ours.index[at >= 0], "theirs": theirs.index[at[at >= 0]]})


def _disagree(ours: pd.Series, theirs: pd.Series) -> np.ndarray:
    """Two ids of one species that differ are two genes, whatever their names."""
    return np.array(
        [
            isinstance(one, str)
            and isinstance(other, str)
            and one != other
            and one.rstrip("0123456789") == other.rstrip("0123456789")
            for one, other in zip(ours, theirs, strict=True)
        ],
        dtype=bool,
    )


def _families(ours: pd.Series, theirs: pd.Series, orthologues: pd.DataFrame) -> pd.DataFrame:
    """One gene of one species with a few of the other, such as INS with Ins1 and Ins2."""
    pairs = ours.rename("our").rename_axis("ours").reset_index().merge(orthologues)
    pairs = pairs.merge(theirs.rename("their").rename_axis("theirs").reset_index())
    partners = {side: pairs.groupby(side)[side].transform("size") for side in ("ours", "theirs")}
    keep = np.zeros(len(pairs), dtype=bool)
    for centre, other in (("ours", "theirs"), ("theirs", "ours")):
        have_no_other = partners[other].groupby(pairs[centre]).transform("max") == 1
        keep |= (have_no_other & (partners[centre] <= LARGEST_FAMILY)).to_numpy()
    return pairs[keep]


def rules_used(links: pd.DataFrame) -> dict[str, int]:
    return {str(rule): n for rule, n in links.groupby("rule", sort=False)["ours"].nunique().items()}


def respelling_notes(noun: str, links: pd.DataFrame, ours: pd.Index, theirs: pd.Index) -> list[str]:
    return [
        f"Matched {counted(own['ours'].nunique(), noun)} {rule}, such as "
        f"{ours[own['ours'].iloc[0]]!r} with {theirs[own['theirs'].iloc[0]]!r}."
        for rule, own in links.groupby("rule", sort=False)
    ]


def _are_ids(names: pd.Index) -> bool:
    return bool(names.str.fullmatch(ENSEMBL_ID).sum() > len(names) / 2)


def describe_names(names: pd.Index) -> str:
    examples = some(names[:: max(1, len(names) // 3)][:3])
    return (
        f"{counted(len(names), 'Ensembl id' if _are_ids(names) else 'symbol')} such as {examples}"
    )


def advice_on_names(ours: pd.Index, theirs: pd.Index) -> str:
    if _are_ids(ours) and _are_ids(theirs):
        return "Ids differ between species: add a gene column `symbol` to the data on both sides."
    if _are_ids(ours) or _are_ids(theirs):
        return "Use one kind of name in both, or add a gene column `symbol` to the data with ids."
    return "Check that both are of one species, and remove anything that was added to the symbols."
