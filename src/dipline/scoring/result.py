"""Scoring one pick table against another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.option_names import option
from dipline.picks import Angles, Origin, Picks, Status
from dipline.picks.placing import HIGH_SIDE_FLAG
from dipline.progress import Progress, no_progress, stage
from dipline.scoring.chance import extent
from dipline.scoring.matching import count
from dipline.scoring.metrics import Metrics, compute_metrics, lacks_groups
from dipline.scoring.offsets import Offsets, offsets
from dipline.scoring.planes import Planes, Stated, check_judgeable, choose_angles
from dipline.scoring.table import counts_phrase, f1_phrase
from dipline.scoring.thinned import without_thinned
from dipline.scoring.tolerance import DEFAULT_RULES, ROUNDING, Tolerance

_NEARBY_M = 1.0
_HIGH_SIDE_NOTE = (
    "One table's apparent azimuths count from the high side of the hole. "
    "They can be compared with the other's only if that comes from an image oriented to high side. "
    "Score against the project instead, and they are turned to its image."
)


@dataclass(frozen=True)
class Score:
    """`rules` holds the metrics under each hit rule. `notes` warn of what would make the figures mislead."""

    angles: Angles
    rules: tuple[Metrics, ...]
    offsets: Offsets
    notes: tuple[str, ...]

    def as_dict(self) -> dict[str, Any]:
        """What `dipline score --json` prints."""
        return {
            "angles": self.angles,
            "rules": [metrics.as_dict() for metrics in self.rules],
            "offsets": self.offsets.as_dict(),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        """A line for each hit rule, then the offsets and notes."""
        lines = [f"Score, on {self.angles} angles"]
        lines += [f"{each.tolerance.label}: {f1_phrase(each)}; {counts_phrase(each)}" for each in self.rules]
        return "\n".join([*lines, *self.offsets.sentences, *self.notes])


def score(
    picks: Picks,
    reference: Picks,
    tolerance: Tolerance | Sequence[Tolerance] | None = None,
    *,
    angles: Stated | None = None,
    from_m: float | None = None,
    to_m: float | None = None,
    spans: ArrayLike | None = None,
    progress: Progress = no_progress,
) -> Score:
    """Match picks against a reference under one rule, several, or the default three.

    `angles` says what a table's unstated angles are. Rejected and thinned rows never count, nor do rows outside
    `from_m` to `to_m` or outside `spans`, which are [top_m, bottom_m] rows.

    >>> score(Picks.of([10.025, 10.065]), Picks.of([10.0, 10.04]), Tolerance(0.03)).rules[0].counts
    Counts(tp=2, fp=0, fn=0)
    """
    rules = _as_rules(tolerance)
    if angles not in (None, "apparent", "true"):
        raise DiplineError(f"Angles are 'apparent' or 'true', not {angles!r}.")
    scored_m = _scored_depths(from_m, to_m, spans)
    thinned_rows = reference[reference.status == Status.THINNED].changed(status=Status.MANUAL)
    picks = _counted(picks, scored_m, angles)
    reference = _counted(reference, scored_m, angles)
    compared = choose_angles(picks, reference, rules, angles)
    candidates = Planes.of(picks, compared)
    references = Planes.of(reference, compared)
    thinned = Planes.of(_counted(thinned_rows, scored_m, angles), compared)
    for rule in rules:
        check_judgeable(candidates, references, rule)

    notes = _notes(candidates, references, compared, ranged=bool(np.isfinite(scored_m).any()))
    if compared == "apparent" and _counts_from_high_side(picks) != _counts_from_high_side(reference):
        notes += (_HIGH_SIDE_NOTE,)
    if angles is None and compared == "apparent":
        notes += _other_zero_notes(picks, reference)
    # An open end of the range closes at the outermost pick.
    picked_m = extent(candidates, references)
    scored_m = np.where(np.isinf(scored_m), picked_m, scored_m) if len(picked_m) else picked_m
    by_rule = []
    for done, rule in enumerate(rules):
        counted = without_thinned(candidates, references, thinned, rule)
        rule_progress = stage(progress, done / len(rules), (done + 1) / len(rules))
        metrics = compute_metrics(counted, references, rule, scored_m, rule_progress)
        by_rule.append(replace(metrics, accepted_in_bulk=count_in_bulk(reference.origin)))
    return Score(compared, tuple(by_rule), offsets(candidates, references), notes)


def count_in_bulk(origins: Ints) -> int | None:
    """How many picks with these origins were accepted in bulk, or None if no origin is known, as in a table."""
    if (origins == Origin.UNKNOWN.value).all():
        return None
    return int(np.count_nonzero(origins == Origin.ACCEPTED_IN_BULK.value))


def _counts_from_high_side(picks: Picks) -> bool:
    """Whether some picks come from alpha and beta angles, and have not been put on an image."""
    return any(flag.endswith(HIGH_SIDE_FLAG) for flag in set(picks.flag.tolist()))


def _other_zero_notes(picks: Picks, reference: Picks) -> tuple[str, ...]:
    """A note if the two tables' apparent azimuths seem to count from different sides of the hole."""
    for table in (picks, reference):
        if np.isnan([*table.angles("true"), *table.angles("apparent")]).any():
            return ()
    rule = DEFAULT_RULES[-1]
    true_hits = count(Planes.of(picks, "true"), Planes.of(reference, "true"), rule).tp
    apparent_hits = count(Planes.of(picks, "apparent"), Planes.of(reference, "apparent"), rule).tp
    if true_hits <= 1.5 * apparent_hits + 3:
        return ()
    return (
        "The true dips agree far better than the apparent ones, so the two images seem to measure azimuth from "
        f"different sides of the hole. Score with {option('angles', 'true')}.",
    )


def _as_rules(tolerance: Tolerance | Sequence[Tolerance] | None) -> Sequence[Tolerance]:
    if tolerance is None:
        return DEFAULT_RULES
    return [tolerance] if isinstance(tolerance, Tolerance) else tolerance


def _scored_depths(from_m: float | None, to_m: float | None, spans: ArrayLike | None) -> Floats:
    top_m = -np.inf if from_m is None else from_m
    bottom_m = np.inf if to_m is None else to_m
    if not top_m < bottom_m:
        raise DiplineError(f"The top of the depth range, {top_m:g} m, must lie above its bottom, {bottom_m:g} m.")
    limits = intervals.union([top_m - ROUNDING, bottom_m + ROUNDING])
    return limits if spans is None else intervals.intersect(limits, intervals.union(spans))


def _counted(picks: Picks, scored: Floats, angles: Stated | None) -> Picks:
    picks = picks[~np.isin(picks.status, [Status.REJECTED, Status.THINNED])]
    # A pick without a depth stays, to be refused later.
    picks = picks[intervals.contains(scored, picks.depth_m) | np.isnan(picks.depth_m)]
    return picks if angles is None else picks.stated_as(angles)


def _notes(candidates: Planes, references: Planes, angles: Angles, ranged: bool) -> tuple[str, ...]:
    by_name = {"picks": candidates, "reference picks": references}
    if empty := [name for name, planes in by_name.items() if not len(planes)]:
        return (f"There are no {' and no '.join(empty)} to count in the scored depths.",)
    notes = _depth_notes(candidates.depth_m, references.depth_m, ranged)
    if angles == "unstated":
        notes.append("A table does not say whether its dips are true or apparent, so they are compared as they stand.")
    for name, planes in by_name.items():
        if unknown := int(np.isnan(planes.dip_deg).sum()):
            notes.append(f"{unknown} of the {name} have no {angles} dip, so they are left out of the angle errors.")
    for name, planes in by_name.items():
        if lacks_groups(planes):
            notes.append(f"None of the {name} is classed as bedding or fracture, so the groups are not scored apart.")
    return tuple(notes)


def _depth_notes(candidate_m: Floats, reference_m: Floats, ranged: bool) -> list[str]:
    top_m, bottom_m = reference_m.min(), reference_m.max()
    covers = f"the reference covers {top_m:.2f} to {bottom_m:.2f} m"
    if candidate_m.min() > bottom_m + _NEARBY_M or candidate_m.max() < top_m - _NEARBY_M:
        return [
            f"The depths do not overlap: the picks cover {candidate_m.min():.2f} to {candidate_m.max():.2f} m and "
            f"{covers}. Check the depth units, and that both are from one well."
        ]
    beyond = int(((candidate_m < top_m - _NEARBY_M) | (candidate_m > bottom_m + _NEARBY_M)).sum())
    if not ranged and beyond > 0.1 * len(candidate_m):
        return [
            f"{beyond} of the picks count as false because {covers} only. "
            f"If it is complete only there, give that range with {option('from_m')} and {option('to_m')}."
        ]
    return []
