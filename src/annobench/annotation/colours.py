"""A colour for each cell type, which is the same in every report from one reference."""

import zlib
from collections.abc import Iterable

NO_TYPE_GREY = "#c4c4c4"
# As far from each other and from that grey as 48 colours can be, in the Oklab colour space.
_PALETTE = [
    "2d00b4",
    "780f00",
    "007800",
    "d24be1",
    "3cf05a",
    "ff6900",
    "0096ff",
    "004b69",
    "f0c300",
    "690078",
    "e10069",
    "966996",
    "966900",
    "2d9696",
    "00e1ff",
    "ff96d2",
    "785aff",
    "78b45a",
    "b496ff",
    "2d4b1e",
    "b44b4b",
    "5a4ba5",
    "d29669",
    "5a2d4b",
    "96005a",
    "00e1b4",
    "005ae1",
    "780fc3",
    "d25aa5",
    "e10000",
    "96c3ff",
    "3c78b4",
    "5a784b",
    "00b400",
    "a500a5",
    "f06978",
    "a5d200",
    "c3d287",
    "b49600",
    "003c96",
    "965ac3",
    "78c3b4",
    "f087ff",
    "c396c3",
    "693c00",
    "ffb4a5",
    "4b0096",
    "7896e1",
]


def colours_of(types: Iterable[str]) -> dict[str, str]:
    """Each name has a favourite colour, so that most keep theirs under another reference too."""
    colours, taken = {}, set[int]()
    for name in sorted(types):
        taken = taken if len(taken) < len(_PALETTE) else set()
        favourite = zlib.crc32(name.encode())
        places = ((favourite + step) % len(_PALETTE) for step in range(len(_PALETTE)))
        place = next(one for one in places if one not in taken)
        taken.add(place)
        colours[name] = f"#{_PALETTE[place]}"
    return colours
