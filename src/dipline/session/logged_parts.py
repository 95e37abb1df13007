"""Adding to what is logged in a project from a command or a script, where there is no window."""

from collections.abc import Sequence

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.attribute_lists import check_attribute_lists
from dipline.geometry import intervals
from dipline.picks import Picks
from dipline.picks.attributes import AttributeList
from dipline.picks.logged_intervals import LoggedInterval
from dipline.session.document import Document
from dipline.session.session import Session
from dipline.well import Edit, verdicts
from dipline.well.attribute_lists import add_attribute_lists, with_new_codes
from dipline.well.interval_edits import set_crushed
from dipline.well.logged_intervals import change_intervals, of_same_kinds


def add_to_log(
    document: Document,
    lists: Sequence[AttributeList] = (),
    picks: Picks | None = None,
    logged: Sequence[LoggedInterval] = (),
    crushed_m: Sequence[Sequence[float]] | None = None,
    replace: bool = False,
) -> None:
    """Make all these changes as one step of undo, or none if any is refused.

    With `replace`, the project first loses its intervals of the kinds that are given, and its crushed zones if any are.
    """
    session = Session(document)
    before = session.interpretation
    edit = add_attribute_lists(before, lists) if lists else Edit("")
    parts = dict(edit.after)
    changed = edit.added
    if picks is not None:
        listed = before.after(edit)
        described = with_new_codes(listed, _described(session, picks))
        check_attribute_lists(described.after.get("attribute_lists", ()))
        parts |= described.after
        changed = changed.spliced("id", described.added.id, described.added.sorted_by("id"))
    parts |= change_intervals(before, logged, of_same_kinds(before, logged) if replace else ()).after
    if crushed_m is not None:
        if any(len(span_m) != 2 or not span_m[0] < span_m[1] for span_m in crushed_m):
            raise DiplineError("A crushed zone is a top, and a bottom below it.")
        removed_m = session.placed.crushed_m if replace else intervals.union()
        parts |= set_crushed(document.project, session.image, intervals.union(crushed_m), removed_m).after
    session.do(before.changing("Describe the well", **parts).with_picks(Edit("", added=changed)))


def _described(session: Session, picks: Picks) -> Edit:
    """The edit that gives the project's picks and proposals the attributes that these have."""
    own = Picks.join([session.placed.picks, session.placed.undecided]).sorted_by("id")
    known = len(np.unique(picks.id)) == len(picks) and np.isin(picks.id, own.id).all()
    rows = own.id.searchsorted(picks.id)
    if not known or not np.allclose(own.depth_m[rows], picks.depth_m, rtol=0, atol=1e-6):
        raise DiplineError("The picks must be this project's own, as open_project gives them, and each only once.")
    picks = picks.where(own.attributes[rows] != picks.attributes)
    return verdicts.describe(session.placed.in_pixels(picks.id), session.proposals.in_pixels, picks.attributes)
