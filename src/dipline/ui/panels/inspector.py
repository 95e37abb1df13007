"""The selected pick in full, with the fields that are typed: aperture, quality and note. Its attributes too."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QLineEdit, QMenu, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.geometry.arrays import Ints
from dipline.geometry.orientation import north_name
from dipline.picks import Origin, Picks, WallFeature
from dipline.session.describing import shared_codes
from dipline.session.session import Change
from dipline.session.typed_values import LONGEST_NOTE, read_aperture_mm, read_quality
from dipline.structure.structure_table import alpha_deg, set_names, with_structure_removed_deg
from dipline.ui.panels.attribute_menus import add_lists
from dipline.ui.panels.pick_columns import beta_deg, chosen_beta_from
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DropDown, OneLine, button, label, row

_ORIGIN_TEXTS = {
    Origin.PREDICTED: "Proposed by the model",
    Origin.ACCEPTED_SINGLY: "Proposed, then accepted singly",
    Origin.ACCEPTED_IN_BULK: "Proposed, then accepted in bulk",
    Origin.CORRECTED: "Proposed, then corrected by hand",
    Origin.DRAWN: "Drawn by hand",
    Origin.MODEL_AIDED: "Picked with the model's help",
    Origin.ADOPTED: "Adopted from a reference",
    Origin.UNKNOWN: "Origin not recorded",
}


class Inspector(QWidget):
    typed = Signal()

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self._session = view_model.session
        self._ids: Ints = np.empty(0, np.int64)
        self._feature: WallFeature | None = None
        self.summary = OneLine()
        self.structure = OneLine()
        self.origin = OneLine(quiet=True)
        self.attributes = OneLine()
        self.describe = button("Describe", lambda: self.attribute_menu().popup(QCursor.pos()))
        self.describe.setToolTip("Give the selection a value from a list. Shift+F does that from the keyboard.")
        self.pick_class = DropDown(
            chosen=lambda name: view_model.review.reclassify(view_model.session.pick_class(name))
        ).narrow(8)
        self.aperture = self._field("aperture_mm", read_aperture_mm, "mm")
        self.quality = self._field("quality", read_quality, "0–1")
        self.note = self._field("note", str.strip, "Note")
        self.note.setMaxLength(LONGEST_NOTE)
        for field in (self.aperture, self.quality):
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("000.0") + 10)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self.summary)
        layout.addWidget(self.structure)
        layout.addWidget(self.origin)
        layout.addLayout(
            row(self.pick_class, label(" Aperture"), self.aperture, label(" Quality"), self.quality, grow=0)
        )
        layout.addLayout(row(self.attributes, self.describe, grow=0))
        layout.addWidget(self.note)
        view_model.changed.connect(self._follow)
        self._follow(Change.SETUP)

    def attribute_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_lists(menu, self._view_model)
        return menu

    def _field(self, column: str, read: Callable[[str], object], placeholder: str) -> QLineEdit:
        field = QLineEdit(placeholderText=placeholder)
        field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        field.editingFinished.connect(lambda: self._commit(field, column, read))
        field.returnPressed.connect(self.typed)
        return field

    def _commit(self, field: QLineEdit, column: str, read: Callable[[str], object]) -> None:
        if not field.isModified():
            return
        field.setModified(False)
        session, review = self._session, self._view_model.review
        try:
            value = read(field.text())
        except DiplineError as error:
            self._view_model.say(str(error))
            self.refresh()
            return
        # To what was selected when the typing began, whatever is selected now.
        if self._feature is not None and self._feature in session.feature_rows:
            review.change_feature(replace(self._feature, note=str(value)))
        else:
            review.annotate(session.rows[np.isin(session.rows.id, self._ids)], **{column: value})

    def _follow(self, change: Change) -> None:
        if Change.SETUP in change:
            self.pick_class.set_items((known.name, known.name) for known in self._session.classes)
            for part in (self.attributes, self.describe):
                part.setVisible(bool(self._session.interpretation.attribute_lists))
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        picks, feature = session.selection, session.selected_feature
        self.pick_class.value = _shared(picks.class_name.tolist()) if len(picks) else None
        self.summary.setText(self._summary(picks))
        self.structure.setText(self._structure_text(picks))
        self.attributes.setText(self._attributes_text(picks))
        self.origin.setText(self._origin_text(picks))
        fields = self.aperture, self.quality, self.note
        same_selection = np.array_equal(picks.id, self._ids) and feature == self._feature
        if not same_selection and any(field.hasFocus() for field in fields):
            # Typing is for one selection. Leaving the field keeps it there, once this change has been announced.
            QTimer.singleShot(0, self, self._leave)
        if any(field.isModified() for field in fields):
            return
        self._ids, self._feature = picks.id, feature
        for field, values in ((self.aperture, picks.aperture_mm), (self.quality, picks.quality)):
            is_shared = len(values) > 0 and (values == values[0]).all()
            _fill(field, f"{values[0]:.4g}" if is_shared else "")
        _fill(self.note, feature.note if feature else _shared(picks.note.tolist()))
        for widget in (self.pick_class, self.aperture, self.quality, self.describe):
            widget.setEnabled(len(picks) > 0)
        self.note.setEnabled(len(picks) > 0 or feature is not None)

    def _leave(self) -> None:
        self.typed.emit()
        self.refresh()

    def _summary(self, picks: Picks) -> str:
        view_model, session = self._view_model, self._session
        if feature := session.selected_feature:
            where = f"{view_model.span_text(feature.top_m, feature.bottom_m)}, {feature.azimuth_deg:03.0f}°"
            return f"{feature.kind.capitalize()}, {where}, {feature.width_deg:.0f}° wide"
        if len(picks) != 1 or session.selected_span_m:
            if session.selected_span_m:
                return f"{len(picks):,} selected, {view_model.span_text(*session.selected_span_m)}"
            return f"{len(picks):,} selected" if len(picks) else "Nothing selected"
        parts = [f"Apparent {picks.apparent_dip_deg[0]:.1f}°/{picks.apparent_azimuth_deg[0]:03.0f}°"]
        own = session.placed.on_own_images(picks)[0]
        if math.isfinite(own.true_dip_deg):
            frame = session.document.project.geometry_by_image[own.image]
            north = north_name(frame.orientation.true_azimuth_north)
            parts.append(f"true {own.true_dip_deg:.1f}°/{own.true_azimuth_deg:03.0f}° from {north}")
        else:
            parts.append("true unknown")
        return " · ".join(parts)

    def _structure_text(self, picks: Picks) -> str:
        """The one selected pick's alpha and beta, its set, and its dip with structure removed."""
        if len(picks) != 1:
            return ""
        interpretation = self._session.interpretation
        parts = [f"α {alpha_deg(picks)[0]:.0f}°"]
        if math.isfinite(beta := beta_deg(self._session, picks)[0]):
            parts[0] += f", β {round(beta) % 360:03d}° from {chosen_beta_from()}"
        if interpretation.sets and (name := set_names(picks, interpretation.sets)[0]):
            parts.append(name)
        if interpretation.zones:
            (dip_deg,), (azimuth_deg,) = with_structure_removed_deg(picks, interpretation.zones)
            if math.isfinite(dip_deg):
                parts.append(f"untilted {dip_deg:.1f}°/{round(azimuth_deg) % 360:03d}°")
        return " · ".join(parts)

    def _attributes_text(self, picks: Picks) -> str:
        """The meanings of the codes that the selected picks share, in the order of the lists."""
        codes, words = shared_codes(picks), []
        for listed in self._session.interpretation.attribute_lists:
            words += [value.meaning or value.code for value in listed.values if value.code == codes.get(listed.name)]
        return ", ".join(words)

    def _origin_text(self, picks: Picks) -> str:
        """The one selected pick's flag, origin, image and TVD. The flag leads, since a long line is cut short."""
        if len(picks) != 1:
            return ""
        pick = picks[0]
        parts = [f"⚠ {pick.flag}"] if pick.flag else []
        parts.append(_ORIGIN_TEXTS[pick.origin])
        if pick.aperture_source:
            parts.append(f"aperture {pick.aperture_source}")
        if pick.electrical_basis:
            parts.append(f"electrical aperture {pick.electrical_aperture_mm:.2g} mm")
        if len(self._session.interpretation.images) > 1:
            parts.append(f"on {pick.image}")
        if math.isfinite(tvd_m := self._session.geometry.orientation.tvd_m(picks.depth_m)[0]):
            parts.append(f"TVD {self._view_model.depth_text(tvd_m, 2)}")
        return " · ".join(parts)


def _shared(values: list[str]) -> str:
    """The text that all these have, or "" if they differ."""
    return values[0] if len(set(values)) == 1 else ""


def _fill(field: QLineEdit, text: str) -> None:
    """Setting a field repaints it, even with the text that it has."""
    if text != field.text():
        field.setText(text)
