"""The line that every report has: how the picks were made, and how much of the log was reviewed."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from dipline.geometry import intervals
from dipline.picks import Origin, Status
from dipline.plotting.report.scope import ReportScope
from dipline.wording import counted

_ORIGINS = {
    Origin.DRAWN: "drawn by hand",
    Origin.MODEL_AIDED: "placed by hand with the model's help",
    Origin.ADOPTED: "adopted from a reference",
}
_VERDICTS = {
    Origin.ACCEPTED_SINGLY: "accepted one by one",
    Origin.ACCEPTED_IN_BULK: "accepted in bulk",
    Origin.CORRECTED: "corrected",
}
_FEATURE_STATUSES = {
    Status.MANUAL: "drawn or imported",
    Status.ACCEPTED: "detected and accepted",
    Status.EDITED: "detected and corrected",
}


def provenance_line(scope: ReportScope, include_proposed: bool) -> str:
    """Such as "9 planes: 9 drawn by hand. Reviewed: 2.4 m of 3.0 m (80 %)."."""
    reviewed_m = intervals.intersect(scope.well.reviewed_m, scope.logged_m)
    logged_m = intervals.length_m(scope.logged_m)
    reviewed = f"Reviewed: {share_text(scope.well.length_text, intervals.length_m(reviewed_m), logged_m)}"
    if poor_m := intervals.length_m(intervals.intersect(scope.well.placed.poor_m, scope.logged_m)):
        reviewed += f"; {scope.well.length_text(poor_m, 1)} is poor image"
    if unmeasured_m := intervals.length_m(intervals.intersect(scope.well.placed.unmeasured_m, scope.logged_m)):
        reviewed += f"; {scope.well.length_text(unmeasured_m, 1)} has no image"
    return f"{origins_text(scope, include_proposed)} {reviewed}."


def origins_text(scope: ReportScope, include_proposed: bool) -> str:
    """How the planes and wall features were made, and how many proposals have no verdict."""
    sentences = [planes_sentence(Counter(scope.picks.origin.tolist()))]
    if statuses := Counter(feature.status for feature in scope.wall_features):
        ways = [f"{statuses[status]:,} {words}" for status, words in _FEATURE_STATUSES.items() if statuses[status]]
        sentences.append(f"Breakouts and induced fractures: {', '.join(ways)}.")
    waiting = int(scope.holds(scope.well.placed.undecided.depth_m).sum())
    sentences.append(proposals_sentence(waiting, include_proposed))
    return " ".join(filter(None, sentences))


def planes_sentence(origins: Counter[int]) -> str:
    """How many planes there are of each origin."""
    if not origins.total():
        return "No planes picked."
    for origin, verdict in _VERDICTS.items():
        if origins[origin] == origins.total():
            return f"{counted(origins.total(), 'plane')}, picked by the automatic model and {verdict}."
    ways = [f"{origins[origin]:,} {words}" for origin, words in _ORIGINS.items() if origins[origin]]
    if automatic := sum(origins[origin] for origin in _VERDICTS):
        verdicts = [f"{origins[origin]:,} {words}" for origin, words in _VERDICTS.items() if origins[origin]]
        share = "all" if automatic == origins.total() else f"{automatic:,}"
        ways.insert(0, f"{share} picked by the automatic model ({', '.join(verdicts)})")
    if unknown := origins.total() - automatic - sum(origins[origin] for origin in _ORIGINS):
        ways.append(f"{unknown:,} of unrecorded origin")
    return f"{counted(origins.total(), 'plane')}: {', '.join(ways)}."


def proposals_sentence(count: int, shown: bool) -> str:
    """What became of the proposals that have no verdict, or "" if there are none."""
    fate = "shown as such, and in no statistic" if shown else "left out"
    return f"{counted(count, 'unreviewed proposal')} of the model {fate}." if count else ""


def share_text(length_text: Callable[[float, int], str], reviewed_m: float, logged_m: float) -> str:
    """Such as "2.4 m of 3.0 m (80 %)"."""
    return f"{length_text(reviewed_m, 1)} of {length_text(logged_m, 1)} ({percent_of(reviewed_m, logged_m)} %)"


def percent_of(reviewed_m: float, logged_m: float) -> int:
    """Rounded down, so that 100 % means all of it, give or take the half rows at the ends."""
    return int(np.floor(100 * reviewed_m / logged_m + 0.05)) if logged_m else 0
