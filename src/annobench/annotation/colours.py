"""A colour for each cell type that follows from its name alone, so every report agrees."""

import colorsys
import hashlib

NO_TYPE_GREY = "#c4c4c4"
# Saturation and lightness: all are dark enough for dots on white, and none is grey.
_SHADES = [(0.85, 0.3), (0.8, 0.45), (0.75, 0.62), (0.5, 0.4), (0.55, 0.55)]


def colour_of(name: str) -> str:
    hue, shade = hashlib.sha256(name.encode()).digest()[:2]
    saturation, lightness = _SHADES[shade % len(_SHADES)]
    channels = colorsys.hls_to_rgb(hue / 256, lightness, saturation)
    return "#" + "".join(f"{round(255 * one):02x}" for one in channels)
