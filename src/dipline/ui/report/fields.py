"""The fields in which a report's options are chosen."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QVBoxLayout

from dipline.layout.report_options import FIGURES, PARTS, ReportOptions
from dipline.plotting.depth_scale import SCALES
from dipline.plotting.report.paper import PAPERS
from dipline.ui.dialogs.form import typed_length_m
from dipline.ui.widgets import DropDown, row
from dipline.units import format_length

_AUTOMATIC = "Automatic"


class ReportFields:
    """Adds its rows to a form. `changed` is called for the user's own changes. A bare number is in `depth_unit`."""

    def __init__(self, form: QFormLayout, depth_unit: str, changed: Callable[[], object]) -> None:
        self._depth_unit = depth_unit
        papers = ((paper.title.capitalize(), name) for name, paper in PAPERS.items())
        self.paper = DropDown(papers, lambda _: changed(), focus=True)
        self.scale = DropDown(chosen=lambda _: changed(), focus=True)
        self.lengths = {
            "from_m": QLineEdit(placeholderText=f"top, {depth_unit}"),
            "to_m": QLineEdit(placeholderText=f"bottom, {depth_unit}"),
            "intervals_m": QLineEdit(placeholderText=_AUTOMATIC),
        }
        self.parts = {name: QCheckBox(title) for name, title in PARTS.items()}
        self.figures = {name: QCheckBox(title) for name, title in FIGURES.items()}
        lines = [("Bottom of the hole", "bottom"), ("Top of the hole", "top")]
        self.beta_from = DropDown(lines, lambda _: changed(), focus=True)
        self.proposed = QCheckBox("Show unreviewed proposals")
        for field in self.lengths.values():
            field.textEdited.connect(lambda: changed())
        for box in (*self.parts.values(), *self.figures.values(), self.proposed):
            box.clicked.connect(lambda: changed())

        form.addRow("Paper", self.paper)
        form.addRow("Depth scale", self.scale)
        form.addRow("Depths", row(self.lengths["from_m"], self.lengths["to_m"]))
        form.addRow("Parts", _stacked(self.parts))
        form.addRow("Intervals of", self.lengths["intervals_m"])
        form.addRow("with", _stacked(self.figures))
        form.addRow("Beta from", self.beta_from)
        form.addRow("", self.proposed)

    def show(self, options: ReportOptions) -> None:
        self.paper.value = options.paper
        scales = sorted({*SCALES, options.scale or SCALES[0]})
        self.scale.set_items([(_AUTOMATIC, None), *((f"1:{scale}", scale) for scale in scales)])
        self.scale.value = options.scale
        for name, field in self.lengths.items():
            length_m = getattr(options, name)
            field.setText("" if length_m is None else format_length(round(length_m, 9), self._depth_unit))
        for boxes, names in ((self.parts, options.parts), (self.figures, options.figures)):
            for name, box in boxes.items():
                box.setChecked(name in names)
        self.beta_from.value = options.beta_from
        self.proposed.setChecked(options.include_proposed)

    def enable(self, has_parts: bool) -> None:
        """Grey out what has no effect. The summary has no parts to choose."""
        for box in self.parts.values():
            box.setEnabled(has_parts)
        self.parts["legend"].setEnabled(has_parts and self.parts["log"].isChecked())
        for field in (self.lengths["intervals_m"], *self.figures.values()):
            field.setEnabled(has_parts and self.parts["intervals"].isChecked())
        self.beta_from.setEnabled(has_parts and self.parts["structures"].isChecked())

    def chosen(self) -> dict[str, Any]:
        """Every option, with None for those left to the report. Raises DiplineError for a length that is none."""
        return {
            "paper": self.paper.value,
            "scale": self.scale.value,
            **{name: typed_length_m(field, self._depth_unit) for name, field in self.lengths.items()},
            "parts": [name for name, box in self.parts.items() if box.isChecked()],
            "figures": [name for name, box in self.figures.items() if box.isChecked()],
            "beta_from": self.beta_from.value,
            "include_proposed": self.proposed.isChecked(),
        }


def _stacked(boxes: Mapping[str, QCheckBox]) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setSpacing(1)
    for box in boxes.values():
        layout.addWidget(box)
    return layout
