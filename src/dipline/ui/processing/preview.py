"""The original and the processed image, side by side."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QPaintEvent

from dipline.ui.matching.lanes import ImageLane
from dipline.ui.matching.side_by_side import SideBySide, TitledLane
from dipline.well.step_preview import StepPreview

_SETTLING_MS = 120


class PreviewView(SideBySide):
    """It holds only the rows near those on show. `moved` tells when scrolling or zooming has come to rest."""

    moved = Signal()

    def __init__(self, depth_unit: str) -> None:
        super().__init__(depth_unit)
        self.lanes = [TitledLane("Original"), TitledLane("Processed")]
        self._longest_m = float("inf")
        self._painted_at: tuple[float, float] | None = None
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self.moved)

    def show_lanes(self, preview: StepPreview, original: ImageLane, processed: ImageLane) -> None:
        frames = preview.original.geometry, preview.processed.geometry
        self._ends_m = min(each.top_m for each in frames), max(each.bottom_m for each in frames)
        self._longest_m = preview.longest_m
        self.lanes = [TitledLane("Original", original), TitledLane("Processed", processed)]
        self.show_depth(self.middle_m)

    def clear_processed(self) -> None:
        """Show nothing on the right, so that the result of other steps is not taken for that of these."""
        self.lanes[1] = TitledLane("Processed")
        self.update()

    def show_depth(self, middle_m: float, shown_m: float | None = None) -> None:
        super().show_depth(middle_m, min(shown_m or self.shown_m, self._longest_m))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._painted_at not in (None, (self.middle_m, self.shown_m)):
            self._settling.start()
        self._painted_at = self.middle_m, self.shown_m
