"""Which of a study's datasets and pairs share cells, and so are one piece of evidence."""

from collections.abc import Mapping
from typing import Any

from scipy.cluster.hierarchy import DisjointSet


def evidence_of(study: Mapping[str, Any]) -> dict[str, str]:
    """From the manifest: for each dataset and pair, a name that its whole piece shares.

    Pairs are joined by any file or catalogue entry that both read, and through further pairs.
    Datasets are joined if they are cut from one source.
    """
    by_source: dict[str, str] = {}
    evidence = {}
    for entry in study.get("datasets", {}).values():
        spec = entry.get("spec", {})
        if source := spec.get("path") or spec.get("catalogue"):
            evidence[entry["name"]] = by_source.setdefault(source, entry["name"])
    pairs = study.get("pairs", {})
    joined, first_reader = DisjointSet(pairs), dict[str, str]()
    for name, pair in pairs.items():
        for source in pair["origins"]:
            joined.merge(name, first_reader.setdefault(source, name))
    return evidence | {name: min(joined.subset(name)) for name in pairs}
