"""The composite log: depths, image, picks, tadpoles and density, paged at a true scale."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPen

from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import north_label
from dipline.picks.placing import traces_of
from dipline.plotting import colours
from dipline.plotting.report.paging import IMAGE_WIDTH_MM, TRACK_HEIGHT_MM, Paging
from dipline.plotting.report.paper import BODY, GRID, MM, NOTE, QUIET, SMALL, STRONG, TEXT, TINY, Paper
from dipline.plotting.report.subject import Subject
from dipline.plotting.tracks.density import CORRECTED, P10, draw_density, full_scale
from dipline.plotting.tracks.tadpoles import DIP_MARKS_DEG, DipScale, Tadpoles, draw_dip_grid, draw_tadpoles
from dipline.plotting.tracks.transform import TrackTransform, quarter_names
from dipline.plotting.unrolled import columns_at, unrolled
from dipline.progress import Progress
from dipline.units import in_unit

_TRACKS = QRectF(BODY.left(), 32 * MM, BODY.width(), TRACK_HEIGHT_MM * MM)
_WIDTHS_MM = {
    "state": 2,
    "depth": 17,
    "tvd": 15,
    "clean": IMAGE_WIDTH_MM,
    "picks": IMAGE_WIDTH_MM,
    "tadpoles": 39,
    "density": 19,
}
# A long report gets coarser rows, or it would be too large to send.
_FINE_ROW_MM, _COARSE_ROW_MM, _MOST_FINE_PAGES = 0.12, 0.2, 20
_PALED = (96 + np.arange(256) * 159 / 255).astype(np.uint8)
_MOST_COLUMNS = 720
_DENSITY_STEPS = 1200
_WHITE = QColor("white")
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class Composite:
    def __init__(self, paper: Paper, subject: Subject, paging: Paging) -> None:
        self.paper, self.painter, self.subject, self.paging = paper, paper.painter, subject, paging
        self.session, self.unit = subject.session, subject.geometry.depth_unit
        self.traces = traces_of(subject.drawn)
        tadpoles = Tadpoles.of(subject.drawn, self.session.classes, subject.true_dips)
        self.kinds, self.tadpoles = tadpoles.kind, tadpoles[np.flatnonzero(np.isfinite(tadpoles.dip_deg))]
        self.most_density = max(full_scale(self._curves(*paging.span_m(page))[1]) for page in range(paging.count))
        widths_mm = dict(_WIDTHS_MM)
        if np.isnan(subject.geometry.orientation.tvd_m(np.linspace(paging.top_m, paging.bottom_m, 2001))).all():
            widths_mm["tadpoles"] += widths_mm.pop("tvd")
        lefts_mm = np.cumsum([0, *widths_mm.values()]).tolist()
        self.columns = {
            name: QRectF(_TRACKS.left() + left_mm * MM, _TRACKS.top(), width_mm * MM, _TRACKS.height())
            for (name, width_mm), left_mm in zip(widths_mm.items(), lefts_mm, strict=False)
        }
        for name in ("clean", "picks", "tadpoles"):
            self.columns[name].adjust(0, 0, -MM, 0)
        self.top_m = self.bottom_m = paging.top_m

    def write(self, progress: Progress) -> None:
        paging = self.paging
        for page in range(paging.count):
            progress(page / paging.count)
            self.top_m, self.bottom_m = paging.span_m(page)
            for box in self.columns.values():
                box.setBottom(self._y_of(self.bottom_m))
            self.paper.new_page()
            self._draw_heads(page)
            self._draw_states()
            self._draw_depths()
            self._draw_images()
            self._draw_picks()
            self._draw_tadpoles()
            self._draw_density()
            self.painter.setPen(QPen(QUIET, 0.8))
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            self.painter.drawRects(list(self.columns.values()))
            self._draw_legend()

    def _y_of(self, depth_m: float) -> float:
        return _TRACKS.top() + (depth_m - self.top_m) / self.paging.m_per_px

    def _draw_heads(self, page: int) -> None:
        paper, subject, paging = self.paper, self.subject, self.paging
        line = QRectF(BODY.left(), 15 * MM, BODY.width(), 5 * MM)
        paper.label(line, f"Composite log, {subject.span_text(self.top_m, self.bottom_m)}", STRONG, _LEFT)
        paper.label(line, f"Scale 1:{paging.scale} on A4 at 100 % · sheet {page + 1} of {paging.count}", SMALL, _RIGHT)
        name = subject.image.log.name if subject.image else "No image"
        looks: dict[str, str] = {
            slot: f"{name}, {'dynamic' if look.dynamic else 'static'}{', gaps filled' * look.fill_gaps}"
            if subject.image
            else name
            for slot, look in subject.display.looks.items()
        }
        north = north_label(subject.geometry.orientation.true_azimuth_north)
        dips = f"True dip, ° · {north}" if subject.true_dips else "Apparent dip, °"
        titles = {
            "depth": f"MD, {self.unit}",
            "tvd": f"TVD, {self.unit}",
            **looks,
            "tadpoles": dips,
            "density": f"Frac/{self.unit}",
        }
        for name, box in self.columns.items():
            paper.label(QRectF(box.left(), box.top() - 9.5 * MM, box.width(), 4 * MM), titles.get(name, ""))
        names = quarter_names(subject.geometry)
        for box in (self.columns["clean"], self.columns["picks"]):
            self._draw_scale(box, [(box.left() + box.width() * place / 4, name) for place, name in enumerate(names)])
        x_px = self._dip_scale.x_of(np.array(DIP_MARKS_DEG, float)).tolist()
        self._draw_scale(self.columns["tadpoles"], list(zip(x_px, map(str, DIP_MARKS_DEG), strict=True)))
        box = self.columns["density"]
        self._draw_scale(box, [(box.left(), "0"), (box.right(), f"{self.most_density:g}")])

    def _draw_scale(self, box: QRectF, marks: list[tuple[float, str]]) -> None:
        free_from_px = box.left()
        for x_px, text in marks:
            width_px = self.paper.use(TINY).horizontalAdvance(text) + 2
            left_px = min(max(x_px - width_px / 2, box.left()), box.right() - width_px)
            if left_px >= free_from_px:  # or "Logged N" and "E" would read as north-east
                self.paper.label(QRectF(left_px, box.top() - 4.5 * MM, width_px, 3 * MM), text, TINY)
                free_from_px = left_px + width_px + MM
            self.painter.setPen(QPen(QUIET, 0.8))
            self.painter.drawLine(QLineF(x_px, box.top() - MM, x_px, box.top()))

    def _states(self) -> list[tuple[str, Floats, QColor]]:
        return [
            ("reviewed", self.session.placed.reviewed_m, colours.REVIEWED),
            ("poor image", self.session.placed.poor_m, colours.POOR),
            ("blind, not finished", self.subject.session.placed.hidden_m, colours.BLIND),
        ]

    def _draw_states(self) -> None:
        box = self.columns["state"]
        for _, spans_m, colour in self._states():
            for top_m, bottom_m in spans_m.clip(self.top_m, self.bottom_m).tolist():
                if bottom_m > top_m:
                    corners = QPointF(box.left(), self._y_of(top_m)), QPointF(box.right(), self._y_of(bottom_m))
                    self.painter.fillRect(QRectF(*corners), colour)

    def _draw_depths(self) -> None:
        per_m, box = in_unit(1.0, self.unit), self.columns["depth"]
        least = 12 * MM * self.paging.m_per_px * per_m
        power = 10.0 ** math.floor(math.log10(least))
        size = next(size for size in (1, 2, 5, 10) if size * power >= least)
        decimals, ticks = max(0, -math.floor(math.log10(size * power) + 1e-9)), 4 if size == 2 else 5
        tick_m = size * power / ticks / per_m
        numbers = np.arange(math.ceil(self.top_m / tick_m), math.floor(self.bottom_m / tick_m) + 1)
        tvds_m = self.subject.geometry.orientation.tvd_m(numbers.astype(float) * tick_m)
        for number, tvd_m in zip(numbers.tolist(), tvds_m.tolist(), strict=True):
            y_px, labelled = self._y_of(number * tick_m), number % ticks == 0
            self.painter.setPen(QPen(TEXT, 0.8))
            self.painter.drawLine(QLineF(box.right() - (2 if labelled else 1) * MM, y_px, box.right(), y_px))
            if labelled and box.top() + 1.5 * MM < y_px < box.bottom() - 1.5 * MM:
                line = QRectF(box.left(), y_px - 2 * MM, box.width() - 2.5 * MM, 4 * MM)
                self.paper.label(line, f"{number * tick_m * per_m:.{decimals}f}", SMALL, _RIGHT)
                if "tvd" in self.columns and math.isfinite(tvd_m):
                    line = QRectF(box.right(), line.top(), self.columns["tvd"].width() - MM, line.height())
                    self.paper.label(line, f"{tvd_m * per_m:.2f}", replace(TINY, colour=NOTE.colour), _RIGHT)

    def _draw_images(self) -> None:
        if (image := self.subject.image) is None:
            return
        row_mm = _FINE_ROW_MM if self.paging.count <= _MOST_FINE_PAGES else _COARSE_ROW_MM
        log, finest_m, display = image.log, row_mm * MM * self.paging.m_per_px, self.subject.display
        # At least a column a degree, so that an offset that is no whole number of columns is still honoured.
        count = min(log.columns * math.ceil(360 / log.columns), _MOST_COLUMNS)
        columns = columns_at(log.geometry, log.columns, (np.arange(count) + 0.5) * 360 / count)
        for slot, look in display.looks.items():
            if display.images[slot] != display.images["picks"]:
                look = replace(look, contrast=None)  # it was set for another image
            pixels, top_m, row_m = unrolled(image, look, self.top_m, self.bottom_m, finest_m)
            if len(pixels):
                pixels, box = pixels.take(columns, axis=1), self.columns[slot]
                # On paper, thin lines need a paler ground than on a screen.
                pixels = _PALED.take(pixels) if slot == "picks" else pixels
                picture = QImage(pixels.data, count, len(pixels), QImage.Format.Format_RGBX8888)
                target = QRectF(box.left(), self._y_of(top_m), box.width(), len(pixels) * row_m / self.paging.m_per_px)
                self.painter.save()
                self.painter.setClipRect(box)
                self.painter.drawImage(target, picture.convertToFormat(QImage.Format.Format_RGB32))
                self.painter.restore()

    def _draw_picks(self) -> None:
        painter, subject, box = self.painter, self.subject, self.columns["picks"]
        wall = self._wall
        rows = np.flatnonzero(wall.shows(self.traces))
        # Thinner where they are crowded, so that the rock still shows.
        width_px = float(np.clip(box.height() / max(len(rows), 1) / 9, 0.6, 1.8))
        painter.save()
        painter.setClipRect(box)
        painter.translate(box.topLeft())
        for kind in np.unique(self.kinds[rows]).tolist():
            own = rows[self.kinds[rows] == kind]
            interpreted = subject.drawn.interpreted[own]
            for chosen, style in ((own[~interpreted], Qt.PenStyle.DashLine), (own[interpreted], Qt.PenStyle.SolidLine)):
                if len(chosen):
                    path = wall.path(self.traces[chosen], subject.drawn.arcs[chosen].tolist(), 48)
                    painter.strokePath(path, QPen(self.tadpoles.colours[kind], width_px, style))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for mark in self.session.wall_features:
            if mark.bottom_m > self.top_m and mark.top_m < self.bottom_m:
                painter.setPen(
                    QPen(colours.MARK, 1.5, Qt.PenStyle.SolidLine if mark.kind == "breakout" else Qt.PenStyle.DashLine)
                )
                painter.drawRects(wall.boxes(mark))
        painter.restore()

    @property
    def _dip_scale(self) -> DipScale:
        return DipScale(
            self.columns["tadpoles"], self.top_m, self.paging.m_per_px, (0.75 if self.paging.scale < 100 else 0.5) * MM
        )

    def _draw_tadpoles(self) -> None:
        draw_dip_grid(self.painter, self._dip_scale, GRID.darker(115), 0.7)
        draw_tadpoles(self.painter, self._dip_scale, self.tadpoles.between(self.top_m, self.bottom_m), _WHITE, 1.0)

    def _curves(self, top_m: float, bottom_m: float) -> tuple[Floats, Floats]:
        """The density curves down one page, in the log's depth unit."""
        steps = max(round(_DENSITY_STEPS * (bottom_m - top_m) / self.paging.page_m), 2)
        depth_m = np.linspace(top_m, bottom_m, 2 * steps + 1)[1::2]
        p10, corrected = self.subject.density.at(depth_m, self.subject.display.density_window_m)
        return p10 / in_unit(1.0, self.unit), corrected / in_unit(1.0, self.unit)

    def _draw_density(self) -> None:
        p10, corrected = (curve / self.most_density for curve in self._curves(self.top_m, self.bottom_m))
        draw_density(self.painter, self.columns["density"], (p10, corrected), GRID, 1.0)

    def _draw_legend(self) -> None:
        subject, classes = self.subject, self.session.classes
        kinds = np.unique(self.kinds[self._wall.shows(self.traces)]).tolist()
        picks = [(classes[kind].name, self.tadpoles.colours[kind]) for kind in kinds]
        picks += [("breakout (box), induced fracture (dashed box)", colours.MARK)] * bool(self.session.wall_features)
        window = subject.length_text(subject.display.density_window_m)
        lines = {
            "Picks; proposals are dashed and hollow" if subject.proposals else "Picks": picks,
            "Left margin": [(name, colour) for name, spans_m, colour in self._states() if len(spans_m)],
            f"Fractures, counted over {window}": [("P10", P10), ("Terzaghi-corrected", CORRECTED), ("not known", GRID)],
        }
        y_px = self.columns["depth"].bottom() + 1.5 * MM
        for title, entries in lines.items():
            if entries:
                self.paper.key(QRectF(BODY.left(), y_px, BODY.width(), 3.5 * MM), title, entries)
                y_px += 3.5 * MM

    @property
    def _wall(self) -> TrackTransform:
        subject, box = self.subject, self.columns["picks"]
        return TrackTransform(box.width(), box.height(), self.top_m, self.paging.m_per_px, 0.0, subject.image_id)
