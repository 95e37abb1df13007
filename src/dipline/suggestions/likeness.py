"""How much proposals resemble one pick."""

import numpy as np

from dipline.geometry.arrays import Floats

# One wild measurement should not outweigh all the others.
_MOST_DEVIATIONS = 3.0


def likeness(evidence: Floats, example: Floats) -> Floats:
    """From 0 to 1, how near each row of evidence is to the example's, with each column in units of its own scatter."""
    scatter = np.vstack([evidence, example]).std(0)
    apart = np.abs(evidence - example) / np.where(scatter > 0, scatter, 1)
    return 1 - np.minimum(apart, _MOST_DEVIATIONS).mean(1) / _MOST_DEVIATIONS
