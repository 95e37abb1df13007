"""The files that ship with Dipline."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A checkout keeps them beside `src`; a wheel installs them beside the package.
_CHECKOUT = _PACKAGE.parents[1] / "resources"
FOLDER = _CHECKOUT if _PACKAGE.parent.name == "src" else _PACKAGE.with_name("dipline_resources")

MODEL = FOLDER / "picker.onnx"
MODEL_CARD = FOLDER / "model-card.md"
EXAMPLE_LOG = FOLDER / "example-well.las"
EXAMPLE_PICKS = FOLDER / "example-well.picks.csv"
TEMPLATES = FOLDER / "templates"
GEOTECHNICAL_ATTRIBUTES = FOLDER / "geotechnical-attributes.toml"
MANUAL = FOLDER.with_name("docs") if FOLDER is _CHECKOUT else FOLDER / "manual"
ICON = FOLDER / "icon.png"
