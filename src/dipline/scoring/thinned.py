"""Beds that the interpreter thinned out count neither for nor against whoever else picked them."""

from dataclasses import replace

import numpy as np

from dipline.scoring.matching import match
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import Tolerance


def with_thinned(references: Planes, thinned: Planes) -> Planes:
    """The references and then the thinned beds, as one side for the matcher."""
    if not len(thinned):
        return references
    return Planes.join([references, replace(thinned, excuses=np.ones(len(thinned), bool))])


def without_thinned(candidates: Planes, references: Planes, thinned: Planes, tolerance: Tolerance) -> Planes:
    """The candidates, less those that pair with a thinned bed.

    Of the pairings with the most hits, the one that excuses most is taken. So a thinned bed never costs a hit, and
    the number of false picks does not depend on which of two candidates lies nearer to a reference pick.
    """
    if not len(thinned):
        return candidates
    partners = with_thinned(references, thinned)
    candidate_rows, partner_rows = match(candidates, partners, tolerance)
    excused_rows = candidate_rows[partners.excuses[partner_rows]]
    return candidates[np.delete(np.arange(len(candidates)), excused_rows)]
