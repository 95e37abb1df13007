"""What can be judged only once a whole frame has been read: the sign of its depths, and its undeclared nulls."""

import numpy as np

from dipline.formats.logs.arrays import Array
from dipline.formats.logs.depths import has_depth
from dipline.formats.logs.frames import ParsedLog, Spool, SpooledFrame
from dipline.formats.logs.nulls import is_undeclared_null, may_be_null_or_saturated
from dipline.formats.logs.questions import PREVIEW_COLUMNS, PREVIEW_ROWS, ScanAnswer, ScanQuestion, preview_cells
from dipline.geometry.arrays import Floats
from dipline.option_names import option

_MOST_UNDECLARED_NULLS = 3
_COMPARED_REPEATS = 100


def downward_depths(parsed: ParsedLog, frame: SpooledFrame) -> tuple[Floats, list[str]]:
    """Each row's depth, greater further down the hole and NaN for a null, and a note if the sign was changed.

    Mostly negative depths are a question, since the wrong answer turns every dip azimuth by 180°.
    """
    depth = np.concatenate([np.empty(0), *frame.depths])
    depth[~has_depth(depth, frame.nulls)] = np.nan
    known = depth[~np.isnan(depth)]
    if np.sign(known).sum() >= 0 or parsed.is_exported:
        return depth, []
    parsed.decisive_options.add("negative_depths")
    if parsed.options.negative_depths == "below":
        return 0 - depth, ["The depths are written below zero. Their sign was changed."]
    if parsed.options.negative_depths is None and frame.arrays and len(known) > 1:
        raise _negative_depths_question(frame, depth)
    return depth, []


def _negative_depths_question(frame: SpooledFrame, depth: Floats) -> ScanQuestion:
    array, spool = frame.arrays[0]
    unit = frame.depth_unit or ""
    headings = [f"Depth ({unit})" if unit else "Depth"]
    headings += [f"{array.name} {column + 1}" for column in range(PREVIEW_COLUMNS - 1)]
    answers = []
    for value, title, downward in (
        ("below", "Below the datum: more negative is deeper", 0 - depth),
        ("above", "Above the datum: more negative is shallower", depth),
    ):
        shallowest = np.argsort(downward, kind="stable")[:PREVIEW_ROWS]
        rows = [preview_cells([downward[row], *spool.mapped()[row]]) for row in shallowest]
        answers.append(ScanAnswer(title, value, headings, rows))
    span = f"{np.nanmax(depth):.10g} to {np.nanmin(depth):.10g} {unit}".strip()
    return ScanQuestion(
        f"The depths are negative, from {span}, so it is not clear which end of the image is the top. "
        "The wrong end turns every dip azimuth by 180°.",
        ["negative_depths"],
        f"Give {option('negative_depths', 'below')} if more negative is deeper, "
        f"or {option('negative_depths', 'above')} if it is shallower.",
        answers,
    )


def repeats_differ(frame: SpooledFrame, depth: Floats) -> bool:
    """Whether rows that share a depth mostly hold different values, and so are not copies of one another."""
    repeats = np.flatnonzero(depth[1:] == depth[:-1])
    if not len(repeats) or not (frame.arrays or frame.curves):
        return False
    repeats = repeats[:: 1 + len(repeats) // _COMPARED_REPEATS]
    rows = (frame.arrays[0][1] if frame.arrays else frame.curve_spool).mapped()
    above, below = rows[repeats], rows[repeats + 1]
    measured = np.isfinite(above).any(axis=1)
    differing = (np.abs(above - below) > 0).any(axis=1)
    return bool(2 * differing.sum() > measured.sum())


def mask_undeclared_nulls(parsed: ParsedLog, frame: SpooledFrame) -> None:
    """Turn into gaps each value that is plainly a null, in the frame's images and curves, and note it on the image."""
    if parsed.options.null_value is not None or parsed.is_exported:
        return
    curve_nulls: set[float] = set()
    for array, spool in frame.arrays:
        is_picture = frame.depth_unit is None and not array.measured
        if spool.rows and not is_picture and not array.coloured and not array.has_own_gaps:
            curve_nulls.update(_mask_in_image(array, spool))
    for null in curve_nulls:
        if frame.curves and abs(null) > 360:
            frame.curve_spool.add_null(null)


def _mask_in_image(array: Array, spool: Spool) -> list[float]:
    """The nulls that were found."""
    nulls = []
    for _ in range(_MOST_UNDECLARED_NULLS):
        extremes = [extreme for extreme in (spool.least, spool.most) if np.isfinite(extreme)]
        null = next((extreme for extreme in extremes if is_undeclared_null(spool.mapped(), extreme)), None)
        if null is None:
            break
        spool.add_null(null)
        nulls.append(null)
        array.notes.append(
            f"Values of {null:.7g} are gaps, since they stand far apart from all the others: "
            f"{spool.null_counts.pop(null):,}. To keep them, give the file's true null, "
            f"as in {option('null_value', -999.25)}."
        )
    if may_be_null_or_saturated(spool.mapped(), spool.most):
        array.notes.append(
            f"Values of {spool.most:.0f} stand far above all the others, and are kept as saturated readings. "
            f"If they are gaps, give {option('null_value', int(spool.most))}."
        )
    return nulls
