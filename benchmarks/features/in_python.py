"""The Python functions, with Dipline imported. `run` gets the package, and what `before` returns if there is one."""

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


FEATURES = [
    Feature("open_log, cached", _log, repeats=3),
    Feature("pick", lambda dipline, log: dipline.pick(log), _log, only="small"),
    Feature("pick_at", _pick_at, _log),
    Feature("read_picks", _truth, repeats=3),
    Feature("score", _score, _truth, repeats=3),
    Feature("open_project", _project_picks, repeats=3),
    Feature("write_picks", lambda dipline, picks: dipline.write_picks(picks, "written.csv"), _project_picks),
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
