"""Table 1 of Xu et al. 2022, and which of our methods and datasets it is about."""

# By catalogue entry, in the order of the table's columns.
DATASETS = {
    "zheng-sorted-20k": "PBMC (Zheng)",
    "cellbench-10x": "CellBench (Tian)",
    "baron-human-full": "Pancreas (Baron)",
    "wang-heart": "Heart (Wang)",
    "cui-heart": "Heart (Cui)",
    "vieira-braga-lung": "Lung (Vieira Braga)",
}
ENTRIES = {*DATASETS, "kuppe-kidney", "ding-pbmc", "panc8", "tucker-heart"}
STAND_INS = {"baron-human": "baron-human-full"}

MACA = "maca-released"
# Each rival as the paper ran it: the package, then its port.
RIVALS = {
    "SCINA": ["scina-defaults-r", "scina-defaults-py"],
    "CellAssign": ["cellassign"],
    "Cell-ID": ["cellid-r", "cellid-py"],
    "scCATCH": ["sccatch-r", "sccatch-py"],
}
NAMES = {MACA: "MACA"} | {method: name for name, methods in RIVALS.items() for method in methods}

Row = tuple[str, str, str]  # the method, the database and the setting

_ARI: dict[Row, list[float | None]] = {
    ("MACA", "PanglaoDB", "pliner"): [0.95, 0.92, 0.9, 0.71, 0.61, 0.45],
    ("MACA", "PanglaoDB", "aucell"): [0.04, 0, 0.78, 0.39, 0.47, 0.29],
    ("MACA", "PanglaoDB", "cim"): [0.28, 0.65, 0.9, 0.27, 0.3, 0.33],
    ("MACA", "PanglaoDB", "ding"): [0.83, 0.74, 0.69, 0.07, 0.44, 0.2],
    ("MACA", "CellMarker", "pliner"): [0.38, 0.43, 0.27, 0.57, 0.13, 0.21],
    ("MACA", "CellMarker", "aucell"): [0.29, 0.52, 0.32, 0.34, 0.09, 0.14],
    ("MACA", "CellMarker", "cim"): [0.24, 0.6, 0.54, 0.56, 0.07, 0.09],
    ("MACA", "CellMarker", "ding"): [0.22, 0.55, 0.38, 0.37, 0.19, None],
    ("SCINA", "PanglaoDB", "default"): [0.46, 0.63, 0.89, 0.13, 0.55, 0.31],
    ("CellAssign", "PanglaoDB", "default"): [None, 0, 0.89, 0.15, 0.53, 0.26],
    ("Cell-ID", "PanglaoDB", "default"): [0.5, 0.17, 0.57, 0.1, 0.49, 0.35],
    ("scCATCH", "PanglaoDB", "best"): [0.62, 0.56, 0.86, 0.04, 0.14, 0.6],
    ("scCATCH", "PanglaoDB", "mean"): [0.57, 0.4, 0.66, 0.04, 0.05, 0.35],
}
_NMI: dict[Row, list[float | None]] = {
    ("MACA", "PanglaoDB", "pliner"): [0.89, 0.92, 0.88, 0.59, 0.62, 0.59],
    ("MACA", "PanglaoDB", "aucell"): [0.09, 0, 0.79, 0.41, 0.5, 0.31],
    ("MACA", "PanglaoDB", "cim"): [0.51, 0.8, 0.88, 0.3, 0.44, 0.4],
    ("MACA", "PanglaoDB", "ding"): [0.74, 0.85, 0.7, 0.1, 0.47, 0.33],
    ("MACA", "CellMarker", "pliner"): [0.44, 0.64, 0.57, 0.51, 0.32, 0.42],
    ("MACA", "CellMarker", "aucell"): [0.23, 0.67, 0.46, 0.32, 0.33, 0.17],
    ("MACA", "CellMarker", "cim"): [0.49, 0.78, 0.73, 0.41, 0.31, 0.21],
    ("MACA", "CellMarker", "ding"): [0.43, 0.73, 0.6, 0.34, 0.33, 0.08],
    ("SCINA", "PanglaoDB", "default"): [0.54, 0.71, 0.84, 0.07, 0.54, 0.46],
    ("CellAssign", "PanglaoDB", "default"): [None, 0.06, 0.86, 0.08, 0.51, 0.49],
    ("Cell-ID", "PanglaoDB", "default"): [0.67, 0.38, 0.74, 0.08, 0.55, 0.58],
    ("scCATCH", "PanglaoDB", "best"): [0.77, 0.7, 0.84, 0.05, 0.3, 0.73],
    ("scCATCH", "PanglaoDB", "mean"): [0.75, 0.62, 0.75, 0.04, 0.12, 0.63],
}
_TYPES: dict[Row, list[float | None]] = {
    ("MACA", "PanglaoDB", "pliner"): [8, 6, 11, 8, 7, 13],
    ("SCINA", "PanglaoDB", "default"): [14, 14, 17, 16, 23, 41],
    ("CellAssign", "PanglaoDB", "default"): [None, 9, 17, 18, 24, 31],
    ("Cell-ID", "PanglaoDB", "default"): [33, 55, 48, 35, 37, 63],
    ("scCATCH", "PanglaoDB", "best"): [9, 5, 10, 3, 3, 16],
}

# For each measure: (method, database, setting, catalogue entry) -> the published value.
TABLE_1 = {
    measure: {
        (*row, entry): value
        for row, values in rows.items()
        for entry, value in zip(DATASETS, values, strict=True)
        if value is not None
    }
    for measure, rows in {"ari": _ARI, "nmi": _NMI, "types": _TYPES}.items()
}
AUTHORS_TYPES = dict(zip(DATASETS, [5, 5, 14, 5, 9, 13], strict=True))
# What the paper, or its notebooks, say of each dataset's size.
COUNTS = {name: {"types": types} for name, types in AUTHORS_TYPES.items()} | {
    "panc8": {"cells": 14_890},
    "ding-pbmc": {"cells": 44_615},
}
