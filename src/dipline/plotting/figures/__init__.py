"""The stereonet, roses, sets, walkout plot, zones and stress direction."""

from dipline.plotting.figures.drawing import ColourScheme, PlaneSeries, class_series, draw_legend, set_series
from dipline.plotting.figures.rose import draw_rose
from dipline.plotting.figures.stereonet import Stereonet, draw_stereonet, hole_axes, series_contours

__all__ = [
    "ColourScheme",
    "PlaneSeries",
    "Stereonet",
    "class_series",
    "draw_legend",
    "draw_rose",
    "draw_stereonet",
    "hole_axes",
    "series_contours",
    "set_series",
]
