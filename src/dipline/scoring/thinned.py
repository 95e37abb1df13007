"""Beds that the interpreter thinned out count neither for nor against whoever else picked them."""

import numpy as np

from dipline.scoring.matching import match
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import Tolerance


def without_thinned(candidates: Planes, references: Planes, thinned: Planes, tolerance: Tolerance) -> Planes:
    """Hits are found first, so that a thinned bed never turns one into a miss."""
    if not len(thinned):
        return candidates
    spare = np.delete(np.arange(len(candidates)), match(candidates, references, tolerance)[0])
    excused = spare[match(candidates[spare], thinned, tolerance)[0]]
    return candidates[np.delete(np.arange(len(candidates)), excused)]
