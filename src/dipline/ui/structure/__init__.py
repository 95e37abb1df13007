"""The stereonet, roses, sets, walkout plot, zones and stress direction."""

from dipline.ui.structure.drawing import Ink, Series, class_series, draw_legend, set_series
from dipline.ui.structure.panel import StructurePanel
from dipline.ui.structure.rose import draw_rose
from dipline.ui.structure.stereonet import Net, draw_stereonet, hole_axes, series_contours

__all__ = [
    "Ink",
    "Net",
    "Series",
    "StructurePanel",
    "class_series",
    "draw_legend",
    "draw_rose",
    "draw_stereonet",
    "hole_axes",
    "series_contours",
    "set_series",
]
