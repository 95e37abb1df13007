"""The dialog of one track's settings, which is made from its painter's fields."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from dipline.errors import DiplineError
from dipline.layout import LogTemplate, TrackSpec, edits
from dipline.layout.files import WIDTH_LIMITS_MM
from dipline.layout.settings import TrackSetting, settings_of
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.kinds import TRACK_KINDS, painter_of, spec_of
from dipline.ui.dialogs.form import Form
from dipline.ui.layout.editors import RowsEditor, SwitchEditor, TickList, editor_for, read_editors
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import accepted, label, menu_text

_WIDTH = TrackSetting(
    "width_mm",
    float,
    None,
    "Width, mm",
    limits=WIDTH_LIMITS_MM,
    help="Tracks share the screen or the page in proportion to their widths.",
)


class TrackSettingsDialog(Form):
    def __init__(self, parent: QWidget, view_model: WellViewModel, number: int) -> None:
        self._template, self._number = view_model.layout.template, number
        self._spec = spec = self._template.tracks[number]
        kind, well = TRACK_KINDS[spec.kind], view_model.snapshot()
        super().__init__(parent, f"{kind.title} track")
        self._settings = [*(each for each in settings_of(kind.painter_class) if each.in_dialog), _WIDTH]
        values = {**spec.settings, _WIDTH.name: spec.width_mm}
        self.editors = {each.name: editor_for(each, values, well) for each in self._settings}
        for described in self._settings:
            editor = self.editors[described.name]
            if isinstance(editor, SwitchEditor):
                editor.setText(menu_text(described.title))
                self.rows.addRow("", editor)
            elif isinstance(editor, RowsEditor):
                self.rows.addRow(editor)
                editor.grew.connect(self._make_room, Qt.ConnectionType.QueuedConnection)
            else:
                self.rows.addRow(label(described.title), editor)
            if isinstance(editor, TickList) and described.empty:
                self.rows.addRow("", label(f"With none ticked: {described.empty}.", quiet=True))

    def template(self) -> LogTemplate:
        """The layout with the track as the fields describe it. Raises DiplineError if they do not."""
        settings = {**self._spec.settings, **read_editors(self._settings, self.editors)}
        width_mm = settings.pop(_WIDTH.name)
        if width_mm is None:
            raise DiplineError("The track needs a width.")
        if settings.get("image", "") != self._spec.settings.get("image", ""):
            settings.pop("contrast", None)  # it was set for another image
        spec = spec_of(painter_of(TrackSpec(self._spec.kind, width_mm, settings)), width_mm)
        return edits.with_track_replaced(self._template, self._number, spec)


def edit_track(parent: QWidget, view_model: WellViewModel, number: int) -> None:
    dialog = TrackSettingsDialog(parent, view_model, number)
    if (template := dialog.run("OK", dialog.template)) is not None:
        view_model.edit_layout("Change a track", template)


def adjust_contrast(parent: QWidget, view_model: WellViewModel, number: int) -> None:
    """Open the histogram of an image track, if its image is open."""
    from dipline.ui.layout.contrast_dialog import ContrastDialog  # pyqtgraph is slow to load

    image = view_model.layout.of_class(ImagePainter)[number].image_of(view_model.snapshot())
    if image.id in view_model.images:
        accepted(ContrastDialog(parent, view_model, number, view_model.images[image.id]))
