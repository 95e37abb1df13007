"""The Python functions, with Dipline imported. `run` gets the package, and what `before` returns if there is one."""

import shutil
import statistics
from contextlib import contextmanager

from features import Feature, now_s


def _log(dipline):
    return dipline.open_log("well.las")


def _truth(dipline):
    return dipline.read_picks("truth.csv")


def _project_picks(dipline):
    return dipline.open_project("well.dipline").picks


def _pick_at(dipline, log):
    return dipline.pick_at(log, log.geometry.top_m + 10, 90)


def _score(dipline, picks):
    return dipline.score(picks, picks, dipline.Tolerance(depth_m=0.05, dip_deg=3, azimuth_deg=15))


def _writing(name, layout):
    return lambda dipline, picks: dipline.write_picks(picks, name, layout=layout)


def _project_copy(_dipline):
    return shutil.copy("well.dipline", "described.dipline")


def _describe_all(dipline, path):
    picks = dipline.open_project(path).picks
    dipline.describe(path, lists="geotechnical", picks=picks.with_attribute("infill", "Ca"))


def _report(dipline):
    dipline.write_report("well.dipline", "written.pdf", template="geotechnical")


FEATURES = [
    Feature("open_log, cached", _log, repeats=3),
    Feature("pick", lambda dipline, log: dipline.pick(log), _log, only="small"),
    Feature("pick_at", _pick_at, _log),
    Feature("read_picks", _truth, repeats=3),
    Feature("score", _score, _truth, repeats=3),
    Feature("open_project", _project_picks, repeats=3),
    Feature("write_picks", lambda dipline, picks: dipline.write_picks(picks, "written.csv"), _project_picks),
    Feature("write_picks, AGS", _writing("written.ags", "ags4"), _project_picks),
    Feature("write_picks, Dips", _writing("written.xlsx", "dips"), _project_picks),
    Feature("write_picks, Leapfrog", _writing("leapfrog.csv", "leapfrog"), _project_picks),
    Feature("describe all picks", _describe_all, _project_copy),
    Feature("interval_table", lambda dipline: dipline.interval_table("well.dipline"), repeats=3),
    Feature("write_report, geotechnical", _report, only="small"),
    Feature("campaign: holes", lambda dipline: dipline.open_campaign("campaign").holes()),
    Feature("campaign: pooled_sets", lambda dipline: dipline.pooled_sets("campaign")),
    Feature("campaign: score_campaign", lambda dipline: dipline.score_campaign("campaign")),
]


def _measure(feature):
    import dipline

    given = [feature.before(dipline)] if feature.before else []
    times_s = []
    for _ in range(feature.repeats):
        start = now_s()
        feature.run(dipline, *given)
        times_s.append(now_s() - start)
    return {"seconds": statistics.median(times_s)}


@contextmanager
def measuring():
    yield _measure
