"""Where each kind of track puts things, against formulas."""

from copy import copy
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter
from scipy import ndimage, optimize
from ui import wells

from dipline import open_log
from dipline.errors import DiplineError
from dipline.formats.logs import scan_log
from dipline.geometry.survey import Survey
from dipline.image_log import Curve, LogOptions
from dipline.image_log.render import Renderer
from dipline.layout import TrackSpec
from dipline.layout.files import shipped_template
from dipline.picks import Origin, WallFeature
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.logged_intervals import LoggedInterval
from dipline.picks.placing import from_traces, traces_of
from dipline.plotting.colours import PAPER
from dipline.plotting.display import ShownImage
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.curve_families import family_of
from dipline.plotting.tracks.curve_scales import CurveScale
from dipline.plotting.tracks.kinds import TRACK_KINDS, painter_of
from dipline.plotting.tracks.label_places import spread_tops_px
from dipline.plotting.tracks.layout import LogLayout
from dipline.plotting.tracks.painter import TrackStyle
from dipline.plotting.tracks.text_lines import lines_of, smaller
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session import opening
from dipline.well_header import WellHeader

pytestmark = pytest.mark.usefixtures("qapp")

SCREEN = TrackStyle(PAPER)
PRINT = TrackStyle(PAPER, on_paper=True, line_px=1.0, tadpole_head_px=5)
# A pixel is a centimetre, and the log runs from 1000 to 1007 m.
VIEW = TrackTransform(200, 700, 1000.0, 0.01)
FAULT = (0xD5, 0x5E, 0x00)


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A vertical well with its image open, and no picks."""
    path = wells.write_log(tmp_path_factory.mktemp("tracks") / "well.las")
    log = open_log(path, vertical=True)
    project = opening.new_project(path.with_suffix(".dipline"), scan_log(path), log, LogOptions(vertical=True))
    image = project.picked_image
    return WellSnapshot.of_project(path, project, image, {image.id: ShownImage(log, Renderer(log))})


def with_picks(well, planes, **columns):
    traces = np.array([wells.trace_of(*plane) for plane in planes])
    rows = from_traces(traces, well.geometry, **{"class_name": "fault", "group": "fracture"} | columns)
    return replace(well, rows=rows, traces=traces_of(rows))


def with_parts(well, **parts):
    return replace(well, project=replace(well.project, interpretation=replace(well.interpretation, **parts)))


def with_spans(well, **spans_m):
    placed = copy(well.placed)
    vars(placed).update({name: np.array(spans, float) for name, spans in spans_m.items()})
    return replace(well, placed=placed)


def with_log(well, **changes):
    log = replace(well.open_images[well.image.id].log, **changes)
    return replace(well, open_images={well.image.id: ShownImage(log, Renderer(log))})


def track(kind, **settings):
    return painter_of(TrackSpec(kind, 30, settings))


def font():
    small = QFont()
    small.setPixelSize(11)
    return small


def painted(track_painter, well, style=PRINT, transform=VIEW):
    """The track's pixels, and every text that it wrote."""
    written = []

    class Recorder(QPainter):
        def drawText(self, *arguments):
            written.append(arguments[-1])
            super().drawText(*arguments)

    picture = QImage(round(transform.width_px), round(transform.height_px), QImage.Format.Format_RGBX8888)
    picture.fill("white")
    with Recorder(picture) as painter:
        painter.setFont(font())
        track_painter.paint(painter, well, transform, style)
    return np.array(picture.constBits(), int).reshape(picture.height(), -1, 4)[..., :3], written


def of_colour(pixels, colour, within=30):
    return np.abs(pixels - colour).sum(-1) < within


def centres(mask):
    """[patches, (x, y)] from the top down."""
    patches, count = ndimage.label(mask)
    return np.array(ndimage.center_of_mass(mask, patches, range(1, count + 1))).reshape(-1, 2)[:, ::-1] + 0.5


def test_a_tadpole_lies_at_its_dip_and_points_down_dip(bare):
    pixels, _ = painted(track("tadpoles"), with_picks(bare, wells.PLANES))
    depth_m, dip_deg, azimuth_deg = np.array(wells.PLANES).T
    heads = np.column_stack([22 + dip_deg / 90 * (200 - 44), (depth_m - 1000) * 100])
    assert centres(of_colour(pixels, FAULT)) == pytest.approx(heads, abs=0.6)
    down_dip = 17 * np.column_stack([np.sin(np.radians(azimuth_deg)), -np.cos(np.radians(azimuth_deg))])
    blue = ndimage.minimum_filter(pixels[..., 2], 3)
    assert (blue[tuple((heads + down_dip).astype(int).T[::-1])] < 120).all()
    assert (blue[tuple((heads - down_dip).astype(int).T[::-1])] > 150).all()


@pytest.mark.parametrize(
    ("settings", "depths_m"),
    [
        ({"group": "bedding"}, [1002]),
        ({"classes": ["Fault", "dark fracture"]}, [1001, 1003]),
        ({"set_name": "J1"}, [1003]),
    ],
)
def test_a_track_shows_only_the_chosen_picks(bare, settings, depths_m):
    names, groups = ["fault", "bedding", "conductive fracture"], ["fracture", "bedding", "fracture"]
    well = with_picks(bare, [(1001, 30, 0), (1002, 60, 90), (1003, 60, 90)], class_name=names, group=groups)
    well = with_parts(well, sets=(FractureSet("J1", "#000000", 60, 90, 15),))
    _, written = painted(track("labels", **settings), well)
    assert [float(text[:7]) for text in written if text.startswith("100")] == depths_m
    pixels, _ = painted(track("tadpoles", **settings), well)
    heads = centres(ndimage.binary_erosion(np.ptp(pixels, axis=-1) > 60, np.ones((4, 4))))
    assert 1000 + heads[:, 1] / 100 == pytest.approx(depths_m, abs=0.02)


@pytest.mark.parametrize(("kind", "title"), [("tadpoles", "Symbols"), ("image", "On the image")])
def test_every_standard_class_has_its_own_shape_in_the_legend(bare, kind, title):
    names = [each.name for each in bare.classes]
    settings = {"with_picks": True} if kind == "image" else {}
    line = track(kind, **settings).legend(with_picks(bare, wells.PLANES, class_name=names), VIEW)
    assert line.title == title and [name for name, _ in line.entries] == names
    shapes = []
    for number in range(len(names)):
        picture = QImage(160, 60, QImage.Format.Format_Alpha8)
        picture.fill(0)
        with QPainter(picture) as painter:
            line.draw_sample(painter, QRectF(picture.rect()), number)
        shapes.append(np.array(picture.constBits()) > 128)
    assert all((first ^ second).sum() > 0.08 * (first | second).sum() for first, second in combinations(shapes, 2))


@pytest.mark.parametrize("level", [0, 255])
def test_a_printed_trace_shows_in_grey_on_black_rock_and_on_white(bare, level):
    values = np.full((wells.ROWS, wells.COLUMNS), level, np.float32)
    values[-100:] = 255 - level
    well = with_picks(with_log(bare, values=values, pyramid={}), [(1002, 40, 0)])
    pixels, _ = painted(track("image", with_picks=True, colour_map="grey"), well)
    contrast = np.abs(pixels[150:250] @ [0.299, 0.587, 0.114] - level)
    assert contrast[0].max() < 5 and np.median(contrast.max(0)) > 100
    wall_px = 50 + 10 * np.tan(np.radians(40)) * np.cos(2 * np.pi * (np.arange(200) + 0.5) / 200)
    inked = contrast.max(0) > 100
    middle_px = (np.arange(100) + 0.5) @ contrast[:, inked] / contrast[:, inked].sum(0)
    assert middle_px == pytest.approx(wall_px[inked], abs=0.8)


def test_an_image_of_another_diameter_shows_the_same_plane_with_its_own_amplitude(bare):
    frame = replace(bare.geometry, hole=replace(bare.geometry.hole, investigation_m=0.1))
    deeper = replace(bare.image, id=7, label="DEEP", frame=frame)
    well = with_picks(with_parts(bare, images=(bare.image, deeper)), [(1002, 60, 0)], class_name="dark fracture")
    for name, radius_px in (("first", 10), ("deep", 20)):
        pixels, _ = painted(track("image", image=name, with_picks=True), replace(well, open_images={}))
        rows = np.flatnonzero((pixels.min(-1) < 128).any(1))
        assert rows[[0, -1]] == pytest.approx(200 + np.array([-1, 1]) * radius_px * np.tan(np.radians(60)), abs=2)


@pytest.mark.parametrize("high_is", ["bright", "dark"])
def test_the_colour_bar_has_the_values_and_colours_of_the_image(bare, high_is):
    values = np.linspace(100, 200, wells.ROWS, dtype=np.float32)[:, None] + np.linspace(0, 1e-3, wells.COLUMNS)
    well, image = with_log(bare, values=values.astype(np.float32), pyramid={}, high_is=high_is), track("image")
    bar = image.heading(well, VIEW, PRINT).scales[-1]
    assert (bar.left, bar.right, bar.label) == ("101", "199", "ohm.m")
    pixels, _ = painted(image, well)
    for step in (0, 4, 11, 17):
        row = round((1 + 98 * step / 17) * 7)
        assert pixels[row, 50] == pytest.approx(bar.ramp[step].getRgb()[:3], abs=8)


def test_crushed_zones_are_hatched_at_their_depths(bare):
    well = with_spans(replace(bare, open_images={}), crushed_m=[[1002, 1003]])
    for track_painter in (track("image", with_picks=True), track("intervals")):
        pixels, _ = painted(track_painter, well)
        assert np.flatnonzero((pixels[:, 5:-5].min(-1) < 200).any(1))[[0, -1]] == pytest.approx([200, 300], abs=1)


@pytest.mark.parametrize("style", [SCREEN, PRINT])
def test_nothing_of_the_model_shows_in_a_blind_interval(bare, style):
    hidden = with_spans(replace(bare, open_images={}), hidden_m=[[1002, 1004]])
    models = {"origin": Origin.ACCEPTED_SINGLY.value, "aperture_mm": 20.0}
    inside, reaching_in = (with_picks(hidden, [plane], **models) for plane in ((1003, 50, 0), (1001.8, 80, 0)))
    for kind in ("tadpoles", "labels", "aperture", "stereonet", "rose"):
        nothing = replace(inside, rows=inside.rows.changed(depth_m=990.0))
        assert (painted(track(kind), inside, style)[0] == painted(track(kind), nothing, style)[0]).all()
    pixels, _ = painted(track("image", with_picks=True), reaching_in, style)
    assert (pixels[:200] < 200).any() and (pixels[201:399] == 255).all()
    own = with_picks(hidden, [(1003, 50, 0)], origin=Origin.DRAWN.value)
    assert (painted(track("image", with_picks=True), own, style)[0][201:399] < 200).any()


def curve_places(pixels, rows):
    """The middle of the red line in some rows."""
    redness = (pixels[rows, :, 0] - pixels[rows, :, 2]).clip(0)
    return redness @ (np.arange(pixels.shape[1]) + 0.5) / redness.sum(1)


def test_each_curve_lies_on_its_own_scale(bare):
    depth_m = np.linspace(1000, 1007, 141)
    curves = Curve("RT", "OHMM", depth_m, 2 * 10 ** ((depth_m - 1000) / 3)), Curve("PEF", "", depth_m, depth_m - 1000)
    well, rows = with_log(bare, curves=curves), np.array([50, 300, 650])
    red = {"colour": "#ff0000", "line": "solid"}
    resistivity = track("curves", curves=[{"name": "resistivity", **red}, {"name": "pef", "colour": "#0000ff"}])
    lines = resistivity.heading(well, VIEW, PRINT).scales
    assert [line[:3] for line in lines] == [("RT", "", ""), ("OHMM", "1", "1000"), ("PEF", "", ""), ("", "0", "8")]
    decades = np.log10(2) + (rows + 0.5) / 300
    assert curve_places(painted(resistivity, well)[0], rows) == pytest.approx(decades / 3 * 200, abs=1)
    reversed_scale = track("curves", curves=[{"name": "PEF", "left": 10, "right": 0, **red}])
    assert curve_places(painted(reversed_scale, well)[0], rows) == pytest.approx(200 - rows / 5, abs=1)


def test_automatic_scales_are_round_and_hold_all_but_the_spikes():
    random = np.random.default_rng(0)
    for _ in range(100):
        usual = 10 ** random.uniform(-3, 4) * np.exp(random.normal(0, random.uniform(0.01, 1.5), 1000))
        for logarithmic in (False, True):
            left, right, _ = CurveScale.holding(np.append(usual, [1e11, np.nan, -999.25]), logarithmic)
            assert ((usual >= left) & (usual <= right)).mean() >= 0.99
            assert left >= 0 and right <= 10 * usual.max() and float(f"{right:.3g}") == pytest.approx(right)


@pytest.mark.parametrize(
    ("name", "unit", "family"),
    [
        ("GRAFM", "API", "gamma"),
        ("ECGR", "gAPI", "gamma"),
        ("GRAV", "", ""),
        ("ILD", "Ohm-m", "resistivity"),
        ("RMF", "ohm.m", ""),
        ("RPTHM", "min", ""),
        ("BDCFM", "g/cc", "density"),
        ("DRHFM", "g/cc", ""),
        ("RHOB", "K/M3", "density"),
        ("NPCKLFM", "pu", "neutron"),
        ("HCAL", "in", "caliper"),
        ("DTCO", "us/ft", "sonic"),
    ],
)
def test_a_curve_is_known_by_its_mnemonic_and_unit(name, unit, family):
    assert family_of(name, unit) == family


def test_a_real_well_gets_logarithmic_resistivity(data, bare):
    options = {"image": "ABDC", "diameter_m": 0.2159, "investigation_m": 0.01}
    log = open_log(data / "las" / "P11-A-02_2100-2400m.las", **options)
    well = replace(bare, open_images={bare.image.id: ShownImage(log, Renderer(log))})
    wanted = [{"name": name} for name in ("gamma", "resistivity", "density", "neutron", "RPCEHM")]
    drawn = track("curves", curves=wanted).drawn(well)
    assert [curve.source.name for curve in drawn] == ["GRAFM", "RACELM", "BDCFM", "NPCKLFM", "RPCEHM"]
    assert drawn[1].scale == drawn[4].scale == (1, 10_000, True)


def test_a_slow_curve_is_joined_up_and_keeps_its_gaps_and_spikes_when_zoomed_out(bare):
    depth_m = np.arange(1000, 1007, 0.0005)
    values = np.where(np.arange(len(depth_m)) % 2 == 0, 2.0, np.nan)
    values[4000:8000], values[10_000] = np.nan, 9.0
    curve = {"name": "X", "left": 0, "right": 10, "colour": "#ff0000"}
    pixels, _ = painted(track("curves", curves=[curve]), with_log(bare, curves=(Curve("X", "", depth_m, values),)))
    red = pixels[..., 0] - pixels[..., 2] > 60
    assert red[:198, 40].all() and red[402:698, 39:42].any(1).all() and not red[202:398].any()
    assert red[498:503, 178].any()


def test_the_image_mean_is_that_of_the_measured_cells(bare):
    _, values = wells.wall()
    values[:, :40], values[600] = np.nan, np.nan
    well = with_log(bare, values=values.astype(np.float32), curves=())
    (curve,) = track("curves", curves=[{"name": "resistivity"}, {"name": "image mean"}]).drawn(well)
    for row_m in (0.001, 0.021):
        depth_m, means = curve.source.between(1001.1, 1004.9, row_m)
        assert depth_m[0] <= 1001.1 and depth_m[-1] >= 1004.9
        rows = np.rint((depth_m - 1000) / wells.STEP_M).astype(int)
        assert means == pytest.approx(values[rows, 40:].mean(1), nan_ok=True)


def test_the_hole_azimuth_is_not_drawn_across_the_track_at_north(bare):
    survey = Survey(np.array([1000.0, 1007]), np.array([30.0, 30]), np.array([350.0, 10]))
    orientation = replace(bare.geometry.orientation, survey=survey, vertical=False)
    well = replace(bare, image=replace(bare.image, frame=replace(bare.geometry, orientation=orientation)))
    pixels, _ = painted(track("curves", curves=[{"name": "hole azimuth", "colour": "#ff0000"}]), well)
    assert curve_places(pixels, [2, 697]) == pytest.approx([350 / 1.8, 10 / 1.8], abs=1)
    assert (pixels[:, 20:180, 0] <= pixels[:, 20:180, 2]).all()


@pytest.mark.parametrize("curve", [{"left": 1, "right": 1}, {"left": 0, "scale": "log"}, {"colour": "reddish"}])
def test_a_curve_that_cannot_be_drawn_is_refused(curve):
    with pytest.raises(DiplineError, match="curve GR"):
        track("curves", curves=[{"name": "GR", **curve}])


def test_labels_move_as_little_as_they_can():
    random = np.random.default_rng(1)
    for _ in range(10):
        wanted_px, heights_px = np.sort(random.uniform(-5, 100, 6)), random.choice([8.0, 16.0], 6)
        apart = optimize.LinearConstraint(np.diff(np.eye(6), axis=0), heights_px[:-1])
        best = optimize.minimize(
            lambda tops_px, wanted_px=wanted_px: ((tops_px - wanted_px) ** 2).sum() / 100,
            np.cumsum(heights_px) - heights_px,
            bounds=optimize.Bounds(0, 100 - heights_px),
            constraints=apart,
            tol=1e-10,
        )
        assert spread_tops_px(wanted_px, heights_px, 100) == pytest.approx(best.x, abs=0.02)


@pytest.mark.parametrize("count", [1, 25, 400])
def test_labels_never_overlap_and_those_left_out_are_counted(bare, count):
    random = np.random.default_rng(count)
    planes = np.column_stack([np.sort(1000 + 7 * random.random(count) ** 3), random.uniform(5, 80, (count, 2))])
    names = np.where(np.arange(count) == count // 2, "fault", "bedding").astype(object)
    well, labels, metrics = with_picks(bare, planes, class_name=names), track("labels"), QFontMetricsF(smaller(font()))
    placed = labels.placed(well, VIEW, metrics)
    bottoms_px = placed.tops_px + metrics.height() * np.array([len(lines) for lines in placed.lines])
    assert placed.tops_px[0] >= 0 and bottoms_px[-1] <= 700 + 1e-6
    assert (placed.tops_px[1:] >= bottoms_px[:-1] - 1e-6).all()
    assert count // 2 in placed.rows
    assert np.abs(planes[:, :1] - placed.depth_m).min(1).max() < 2 * metrics.height() * VIEW.m_per_px
    _, written = painted(labels, well)
    left_out = count - len(placed.rows)
    assert bool(left_out) == (count == 400) == written[-1].startswith(f"{left_out} more")


def test_a_label_says_what_was_logged_and_never_half_a_number(bare):
    well = with_picks(bare, [(1002.346, 64.6, 359.7)], aperture_mm=125.4)
    well = replace(well, rows=well.rows.with_attribute("infill", "<b>CL").with_attribute("roughness", "RO"))
    well, wide = with_parts(well, sets=(FractureSet("J1", "#000000", 65, 0, 10),)), replace(VIEW, width_px=500)
    whole = ["1002.35", "65/000", "125 mm", "J1", "<b>CL", "fault"]
    assert painted(track("labels", attributes=["Infill"]), well, transform=wide)[1] == ["  ".join(whole)]
    for width_px in range(30, 260, 9):
        transform = TrackTransform(width_px, 20, 1002.2, 0.01)
        (text,) = painted(track("labels", attributes=["infill"]), well, transform=transform)[1]
        parts = [part for part in text.removesuffix("…").strip().split("  ") if part]
        assert parts == whole[: len(parts)]


@pytest.mark.parametrize("crowded", [False, True])
def test_a_breakout_has_its_depths_azimuth_and_width(bare, crowded):
    features = (WallFeature("breakout", 1001, 1002, 10, 60),) * (100 if crowded else 1)
    transform = replace(VIEW, width_px=360)
    pixels, _ = painted(track("breakouts"), replace(bare, wall_features=features), SCREEN, transform)
    filled = of_colour(pixels, (0x9F, 0xD8, 0xEA), 10)
    assert np.flatnonzero(filled[:, 10])[[0, -1]] == pytest.approx([100, 200], abs=1)
    columns = np.flatnonzero(filled[150])
    assert (columns[columns < 180].max(), columns[columns > 180].min()) == pytest.approx((40, 340), abs=1)


def test_an_aperture_bar_ends_at_its_width_and_an_unresolved_one_has_none(bare):
    widths_mm, sources = [2.0, 60.0, np.nan], ["", "", "unresolved"]
    well = with_picks(bare, [(1001, 30, 0), (1002, 30, 0), (1003, 30, 0)], aperture_mm=widths_mm)
    well = replace(well, rows=well.rows.changed(aperture_source=sources))
    for settings, shares in (({}, np.log10([2, 60]) / 2), ({"scale": "linear"}, np.array([0.02, 0.6]))):
        pixels, _ = painted(track("aperture", **settings), well)
        bars = pixels[..., 0] - pixels[..., 2] > 60
        assert bars[[100, 200, 300]].sum(1) == pytest.approx([*(200 * shares), 0], abs=1)
        assert (pixels[296:304, :15] < 100).all(-1).any()


def test_a_pole_lies_where_the_equal_area_formula_puts_it(bare):
    well, transform = with_picks(bare, [(1002.5, 50, 120)]), TrackTransform(200, 400, 1000.0, 0.0125)
    for settings, dip_deg in (({}, 50), ({"remove_dip": True}, 30)):
        zoned = with_parts(well, zones=(DipZone(1000, 1007, 20, 120),))
        pixels, written = painted(track("stereonet", interval_m=5.0, **settings), zoned, transform=transform)
        assert written == ["N", "1000–1007 m", "n = 1"]
        # The grey cross spans the net.
        grid = (pixels[5:-5].max(-1) < 250) & (np.ptp(pixels[5:-5], axis=-1) < 30)
        y_px = grid.sum(1).argmax()
        left_px, right_px = np.flatnonzero(grid[y_px])[[0, -1]]
        reach_px = (right_px - left_px) / 2 * np.sqrt(2) * np.sin(np.radians(dip_deg) / 2)
        pole = 100 + reach_px * np.sin(np.radians(300)), 5.5 + y_px - reach_px * np.cos(np.radians(300))
        assert centres(of_colour(pixels, FAULT))[0] == pytest.approx(pole, abs=1.5)


@pytest.mark.parametrize(("direction", "azimuths_deg"), [("dip azimuth", [125]), ("strike", [35, 215])])
def test_a_petal_points_along_its_planes(bare, direction, azimuths_deg):
    well, transform = with_picks(bare, [(1002.5, 50, 123)]), TrackTransform(200, 400, 1000.0, 0.0125)
    pixels, _ = painted(track("rose", interval_m=5.0, direction=direction), well, transform=transform)
    y_px = 5 + (pixels[5:-5].max(-1) < 250).sum(1).argmax()
    east, south = (centres(ndimage.binary_opening(of_colour(pixels, FAULT))) - (100, y_px)).T
    assert np.degrees(np.arctan2(east, -south)) % 360 == pytest.approx(azimuths_deg, abs=2)


@pytest.mark.parametrize("interval_m", [None, 0.1, 2.0, 50.0])
@pytest.mark.parametrize("page_m", [1.3, 2.9])
def test_every_pick_is_counted_in_a_plot_on_some_page(bare, interval_m, page_m):
    depth_m = np.sort(np.random.default_rng(2).uniform(1000, 1006.99, 40))
    well, counts = with_picks(bare, [(each, 40, 0) for each in depth_m]), {}
    for top_m in np.arange(1000, 1007, page_m):
        page = TrackTransform(70, 100 * min(page_m, 1007 - top_m), top_m, 0.01)
        _, written = painted(track("stereonet", interval_m=interval_m), well, transform=page)
        counts |= {written[place - 1]: int(text[4:]) for place, text in enumerate(written) if text.startswith("n = ")}
    assert sum(counts.values()) == 40
    for span, count in counts.items():
        top_m, bottom_m = map(float, span.removesuffix(" m").split("–"))
        assert count == ((depth_m >= top_m) & (depth_m < bottom_m)).sum()


def test_lithology_fills_its_depths_and_texts_keep_every_word_apart(bare):
    comment = "Water <b>loss</b> noted while drilling through this zone of broken rock"
    intervals = (
        LoggedInterval("lithology", 1001, 1002, "Sandstone", "#ff0000"),
        LoggedInterval("top", 1001, 1001, "Leman"),
        LoggedInterval("comment", 1001, 1001.1, comment),
    )
    well = with_parts(bare, intervals=intervals)
    pixels, written = painted(track("intervals"), well)
    assert np.flatnonzero(of_colour(pixels, (255, 0, 0)).any(1))[[0, -1]] == pytest.approx([101, 199], abs=1.5)
    assert " ".join(written) == f"Leman Sandstone {comment}" and len(written) > 3
    metrics = QFontMetricsF(font())
    texts = track("intervals").placed(well, VIEW, font(), metrics)
    assert (np.diff([text.top_px for text in texts]) >= metrics.height() - 1e-6).all()
    many = tuple(LoggedInterval("comment", 1001 + number / 100, 1003, comment) for number in range(100))
    _, written = painted(track("intervals"), with_parts(bare, intervals=many))
    assert written[-1].startswith(f"{101 - len(written)} more") and written[0].endswith("…")


@pytest.mark.parametrize("style", [SCREEN, PRINT])
def test_every_track_can_be_painted_at_any_size_with_or_without_picks(bare, style):
    full = with_picks(bare, wells.PLANES, aperture_mm=5.0, status=0)
    full = with_parts(full, intervals=(LoggedInterval("lithology", 1001, 1002, ""),))
    for well in (bare, full, replace(full, open_images={})):
        for kind in TRACK_KINDS:
            for transform in (TrackTransform(9, 3, 1001.39, 0.01), TrackTransform(120, 90, 900, 2), VIEW):
                track_painter = track(kind)
                painted(track_painter, well, style, transform)
                track_painter.heading(well, transform, style)
                track_painter.legend(well, transform)


@pytest.mark.parametrize("name", ["geotechnical", "reservoir"])
def test_a_shipped_template_leaves_out_what_the_well_lacks_and_says_so(bare, name):
    layout = LogLayout.of(shipped_template(name), with_picks(bare, wells.PLANES))
    kinds = [type(each.painter) for each in layout.tracks]
    assert TRACK_KINDS["curves"].painter_class in kinds and TRACK_KINDS["intervals"].painter_class not in kinds
    assert any("no caliper" in note for note in layout.notes)


@pytest.mark.parametrize("style", [SCREEN, PRINT])
def test_a_label_with_room_stands_level_with_its_pick(bare, style):
    pixels, _ = painted(track("labels"), with_picks(bare, wells.PLANES), style)
    expected_px = [(depth_m - 1000) * 100 for depth_m, _, _ in wells.PLANES]
    assert centres(of_colour(pixels, FAULT))[:, 1] == pytest.approx(expected_px, abs=1)


def test_the_legend_names_the_rock_and_not_its_strength(bare):
    texts = ["Strong, shale-rich, fine SILTY SANDSTONE, fresh", "Weak, grey mudstone; fissile", "Stiff, brown CLAY"]
    logged = tuple(LoggedInterval("lithology", 1000 + top, 1001 + top, text) for top, text in enumerate(texts))
    legend = track("intervals").legend(with_parts(bare, intervals=logged), VIEW)
    assert [name for name, _ in legend.entries] == ["SILTY SANDSTONE", "grey mudstone; CLAY"]


@pytest.mark.parametrize("width_px", range(40, 130, 7))
def test_a_word_too_long_for_its_track_is_split_only_at_a_hyphen(qapp, width_px):
    lines = lines_of("Microcrystalline discontinuities", font(), width_px)
    joined = "".join(line.removesuffix("-") if line.endswith("-") else f"{line} " for line in lines)
    assert joined == "Microcrystalline discontinuities "


@pytest.mark.parametrize(
    ("label", "tool", "title", "expected"),
    [
        ("AMP", "ABI40", "", "AMP"),
        ("bh7_OTV_final", "", "", "Optical image"),
        ("scan-2", "ABI40", "", "Acoustic image"),
        ("scan-2", "OBI40 and ABI40", "", "Wall image"),
        ("scan-2", "", "Travel time", "Travel time"),
    ],
)
def test_an_image_named_after_its_file_is_headed_by_its_kind(bare, label, tool, title, expected):
    image = replace(bare.image, label=label)
    well = with_parts(replace(bare, image=image), images=(image,), header=WellHeader(tool=tool))
    record = replace(well.project.record, paths={image.fingerprint: ["bh7_OTV_final.png", "C:\\logs\\scan-2.png"]})
    well = replace(well, project=replace(well.project, record=record))
    assert track("image", title=title).heading(well, VIEW, PRINT).title == expected
