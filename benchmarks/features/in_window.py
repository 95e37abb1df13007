"""What the window does, from the action until it is saved, scored and painted. Each feature gets a WindowDriver.

It starts on a fresh copy of the project, with a proposal selected. Stalls count until the background work has ended.
"""

import shutil
import statistics
from contextlib import contextmanager
from pathlib import Path

from features import Feature, new, now_s
from features.inputs import IMPORTED_LOGS


def doing(*actions, **answers):
    return lambda driver: driver.do(*actions, **answers)


def typing(*texts):
    """Fills a dialog's first text fields."""

    def fill(dialog):
        from PySide6.QtWidgets import QLineEdit

        fields = [field for field in dialog.findChildren(QLineEdit) if field.isVisible()]
        for field, text in zip(fields, texts, strict=False):
            field.setText(text)

    return fill


def _new_diameter(dialog):
    dialog.editors["diameter_m"].textEdited.emit("250mm")


def _as_svg(dialog):
    from PySide6.QtWidgets import QComboBox

    dialog.findChildren(QComboBox)[-1].setCurrentIndex(1)


def _signed(dialog):
    dialog.name.setText("A. Geologist")


def _first_opening(name, kind):
    def first_image(driver):
        driver.open(name)

    def whole_image(driver):
        driver.open(name)
        driver.until_idle()

    def cancel(driver):
        first_image(driver)
        driver.window.tasks.cancel_all()

    return [
        Feature(f"new {kind}, to the first image", cancel, lambda driver: driver.forget(name)),
        Feature(f"new {kind}, to the whole image", whole_image, lambda driver: driver.forget(name)),
    ]


def _scroll(driver):
    driver.model.viewport.jump_to(driver.model.viewport.depth_at(15))
    driver.until_answered()


def _jump(driver):
    driver.model.viewport.jump_to(driver.model.viewport.top_m - 1.5)
    driver.until_answered()


def _three_points(driver):
    driver.do("points")
    for place in ((0.15, 0.4), (0.5, 0.5), (0.8, 0.42)):
        driver.click(*place)
    driver.do("finish")


def _one_click(driver):
    driver.click(0.4, 0.5)
    driver.until(lambda: len(driver.session.selected) or driver.window.tasks.idle)


def _look_at_page(driver):
    driver.model.viewport.set_scale(2)  # where even the densest picks can be told apart
    driver.until(lambda: driver.model.viewport.still_s > 1)


def _accept_page(driver):
    position = driver.session.document.project.position
    driver.do("accept_page")
    assert driver.session.document.project.position > position, driver.window.status.message.text()


def _removing_stripes(dialog):
    from dipline.processing.registry import STEPS

    dialog.add_step(STEPS["remove-stripes"])


def _breakout(driver):
    driver.do("breakout")
    driver.drag((0.2, 0.3), (0.3, 0.5))


def _in_other_window(action):
    def run(driver):
        driver.do(action)
        for window in driver.other_windows():
            driver.visit_tabs(window)
            window.close()

    return run


def _structure(driver):
    driver.show_panel("Structure")
    driver.visit_tabs(driver.view.structure)


def _select_all(driver):
    driver.do("select_log")


def _dragging_header(start, end):
    def run(driver):
        layout = driver.model.layout.template
        driver.drag_header(start, end)
        assert driver.model.layout.template != layout, "the drag left the layout as it was"

    return run


def _describe(driver):
    position = driver.session.document.project.position
    driver.press("1")
    assert driver.session.document.project.position > position, "the key described nothing"


def _figures(driver):
    driver.show_panel("Figures")
    driver.until(lambda: driver.view.docks["Figures"].widget().settled)


def _preview(driver):
    def look_and_cancel(dialog):
        driver.until(lambda: dialog.is_settled)
        assert dialog.preview.pages, dialog.problem.text()
        dialog.reject()

    driver.do("report", fill=look_and_cancel)


def _reporting(template):
    """With no name it is the summary, which is the last release's only report."""

    def choose(dialog):
        if hasattr(dialog, "template"):
            dialog.template.value = template
            dialog.template.activated.emit(dialog.template.currentIndex())

    return doing("report", file="out/report.pdf", fill=choose)


def _exporting(action, layout, file):
    def choose(dialog):
        dialog.layout_choice.value = layout

    return doing(action, file=file, fill=choose)


def _import_logs(driver):
    driver.window.open_path(Path("out").absolute())
    driver.campaign_page.importing.start([Path("logs").absolute()])
    driver.until_idle()
    holes = driver.campaign_page.contents.holes
    assert sum(not hole.problem for hole in holes) == IMPORTED_LOGS, "not every log became a hole"


def _campaign(driver):
    driver.close()
    driver.open_campaign("campaign")


def _campaign_scores(driver):
    driver.open_campaign("campaign")
    driver.until(lambda: driver.campaign_page.contents.score)


def _two_holes(driver):
    for name in ("first", "second"):
        shutil.copy("well.dipline", f"out/{name}.dipline")
    driver.open_campaign("out")


def _next_hole(driver):
    before = driver.view
    driver.do("next_hole")
    driver.until(lambda: driver.view not in (None, before) and driver.model.images)


def _campaign_plot(name):
    def show(driver):
        plot = getattr(driver.campaign_page, name)
        driver.campaign_page.tabs.setCurrentWidget(plot)
        driver.until(lambda: plot.settled)

    return show


def _campaign_stereonet(driver):
    _campaign(driver)
    _campaign_plot("stereonet")(driver)


def _recolour_stereonet(driver):
    stereonet = driver.campaign_page.stereonet
    stereonet.change(colour_by="class" if stereonet.options.colour_by == "hole" else "hole")
    driver.until(lambda: stereonet.settled)


def _close(driver):
    driver.close()


_geotechnical = doing("geotechnical_layout")
_reference = doing("import_reference", file="truth.csv")

FEATURES = [
    Feature("open a project", lambda driver: driver.open("copy.dipline"), _close),
    Feature("close the project", doing("close")),
    Feature("save as", doing("save_as", file="out/other.dipline")),
    Feature("correct the geometry", doing("geometry", fill=_new_diameter)),
    Feature("undo a correction of the geometry", doing("undo"), doing("geometry", fill=_new_diameter)),
    Feature("scroll", _scroll, repeats=9),
    Feature("jump", _jump, repeats=5),
    Feature("zoom out", doing("zoom_out"), repeats=9),
    Feature("show the whole log", doing("whole_log")),
    Feature("static or dynamic", doing("dynamic"), repeats=3),
    Feature("fill gaps", doing("fill_gaps"), repeats=3),
    Feature("contrast", doing("contrast")),
    Feature("wrap into columns", doing("wrap"), repeats=3),
    Feature("density track", doing("density")),
    Feature("dark theme", doing("dark"), repeats=2),
    Feature("accept", doing("accept"), repeats=9),
    Feature("nudge", doing("down"), repeats=9),
    Feature("snap", doing("snap")),
    Feature("undo", doing("undo"), doing(*["accept"] * 5), repeats=5),
    Feature("pick by three points", _three_points),
    Feature("mark a breakout", _breakout),
    Feature("least certain first", doing("order")),
    Feature("select all", _select_all),
    Feature("accept all", doing("accept"), _select_all),
    Feature("nudge all", doing("down"), _select_all, repeats=3),
    Feature("mark all as reviewed", doing("reviewed"), _select_all),
    Feature("thin out bedding", doing("thin")),
    Feature("classes", doing("classes")),
    Feature("structure panel", _structure),
    Feature("core panel", lambda driver: driver.show_panel("Core")),
    Feature("import a reference", _reference),
    Feature("next disagreement", doing("next_disagreement"), _reference, repeats=5),
    Feature("details of the score", _in_other_window("score_details")),
    Feature("sign the tolerance", doing("sign", fill=_signed)),
    Feature("export picks", doing("export", file="out/picks.csv")),
    Feature("export density", doing("export_density", file="out/density.las")),
    Feature("save a picture as PNG", doing("export_picture", file="out/view.png")),
    Feature("save a picture as SVG", doing("export_picture", file="out/view.svg", fill=_as_svg)),
    Feature("report", _reporting("")),
    Feature("run the model", doing("pick")),
    Feature("manual", _in_other_window("manual"), only="small"),
    *_first_opening("new.las", "LAS"),
    *_first_opening("new.dlis", "DLIS"),
    *new(
        Feature("pick with one click", _one_click, doing("escape", "one_click")),
        Feature("accept the page", _accept_page, _look_at_page),
        Feature("accept the trend", doing("accept_trend")),
        Feature("next likely miss", doing("likely_miss")),
        Feature("more like this", doing("more_like_this")),
        Feature("remove stripes", doing("processing", fill=_removing_stripes)),
        Feature("export the image", doing("export_image", file="out/image.dlis")),
        Feature("propose breakouts", doing("propose_breakouts")),
        Feature("geotechnical layout", _geotechnical),
        Feature("reservoir layout", doing("reservoir_layout"), only="large"),
        Feature("scroll, in the geotechnical layout", _scroll, _geotechnical, repeats=9, only="large"),
        Feature("zoom out, in the geotechnical layout", doing("zoom_out"), _geotechnical, repeats=9, only="large"),
        Feature("accept, in the geotechnical layout", doing("accept"), _geotechnical, repeats=9, only="large"),
        Feature("move a track", _dragging_header((0, 0.5), (2, 0.7)), _geotechnical, repeats=3, only="large"),
        Feature("resize a track", _dragging_header((2, 0.999), (2, 0.8)), _geotechnical, only="large"),
        Feature("describe a fracture, one key", _describe, doing("escape", "describe"), repeats=9),
        Feature("describe all", _describe, doing("describe", "select_log"), only="large"),
        Feature("figures panel", _figures),
        Feature("export AGS", _exporting("export", "ags4", "out/picks.ags"), only="large"),
        Feature("export Dips", _exporting("export", "dips", "out/picks.xlsx"), only="large"),
        Feature("export Leapfrog", _exporting("export", "leapfrog", "out/picks.csv"), only="large"),
        Feature("export intervals", doing("export_intervals", file="out/intervals.csv"), only="large"),
        Feature("preview of the report", _preview),
        Feature("geotechnical report", _reporting("geotechnical")),
        Feature("campaign: import", _import_logs, _close, only="small"),
        Feature("campaign: list the holes", lambda driver: driver.open_campaign("campaign"), _close, only="large"),
        Feature("campaign: list and score the holes", _campaign_scores, _close, only="large"),
        Feature("campaign: next hole", _next_hole, _two_holes, repeats=3, only="large"),
        Feature("campaign: stereonet", _campaign_plot("stereonet"), _campaign, only="large"),
        Feature("campaign: recolour the stereonet", _recolour_stereonet, _campaign_stereonet, repeats=3, only="large"),
        Feature("campaign: plan", _campaign_plot("plan"), _campaign, only="large"),
        Feature("campaign: side by side", _campaign_plot("side_by_side"), _campaign, only="large"),
        Feature("campaign: export", doing("export_campaign", file="out/picks.csv"), _campaign, only="large"),
    ),
]


@contextmanager
def measuring():
    from features.window_driver import WindowDriver

    driver = WindowDriver()

    def measure(feature):
        driver.start_afresh()
        if feature.before is not None:
            feature.before(driver)
            driver.until_idle()
        driver.watch_afresh()
        times_s = []
        for _ in range(feature.repeats):
            start = now_s()
            feature.run(driver)
            times_s.append(now_s() - start)
        driver.until_idle()
        return {"seconds": statistics.median(times_s), "stall_s": driver.stall_s}

    yield measure
    driver.window.close()
