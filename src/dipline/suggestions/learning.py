"""Learning where an interpreter departs from the plain model, and whether that is known well enough to say so.

A verdict is the name of the class that a proposal was given, or REJECT. The plain model's verdict is its own class
from its threshold up, and REJECT below that.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from dipline.geometry.arrays import Bools, Floats, Objects
from dipline.progress import Progress, no_progress
from dipline.suggestions.forest import Forest, grow_forest

# No class can have these names, since a class's name is trimmed.
REJECT = " reject"
NOT_JUDGED = " not judged"
"""In place of a verdict: a proposal that was accepted in bulk, or one that gets no suggestion."""
_AS_PLAIN = " as the plain model"

FEWEST_VERDICTS = 20
# How often luck alone may pass each test. The second is strict, since random verdicts get a new try every time.
_LUCK_AGAINST_PLAIN = 0.02
_LUCK_AGAINST_COIN = 0.0002
_LEAST_SHARE_RIGHT = 0.75


@dataclass(frozen=True)
class Validation:
    """How the suggestions did on verdicts that they had not seen.

    `tested` proposals got a suggestion. Of those, `right` were suggested rightly, and `plain_right` by the plain model.
    `wins` were got right by the suggestions alone, and `losses` by the plain model alone.
    """

    tested: int = 0
    right: int = 0
    plain_right: int = 0
    wins: int = 0
    losses: int = 0

    @property
    def passed(self) -> bool:
        """Whether the suggestions are mostly right, and better than the plain model by more than luck.

        Against verdicts given at random, always rejecting can beat the plain model. So they must beat a coin too.
        """
        return (
            self.tested >= FEWEST_VERDICTS
            and self.right >= _LEAST_SHARE_RIGHT * self.tested
            and _beats_a_coin(self.right, self.tested, _LUCK_AGAINST_COIN)
            and _beats_a_coin(self.wins, self.wins + self.losses, _LUCK_AGAINST_PLAIN)
        )


@dataclass(frozen=True, eq=False)
class Habits:
    """What has been learned. `labels` are the departures from the plain model that the forest votes on."""

    forest: Forest
    labels: Objects
    validation: Validation

    def suggest(self, evidence: Floats, plain: Objects) -> tuple[Objects, Floats]:
        """The verdict for each row of evidence, or NOT_JUDGED, and the share of the vote that it got."""
        return _elect(self.forest.votes(evidence), self.labels, plain)


def could_pass(verdicts: Objects, plain: Objects) -> bool:
    """Whether even faultless suggestions would pass. If not, there is no need to look at the image."""
    judged = verdicts != NOT_JUDGED
    count, departures = int(judged.sum()), int((judged & (verdicts != plain)).sum())
    return Validation(tested=count, right=count, wins=departures).passed


def learn(evidence: Floats, verdicts: Objects, plain: Objects, progress: Progress = no_progress) -> Habits:
    """The habits behind some verdicts, validated on each by the trees that never saw it.

    Proposals that are NOT_JUDGED teach no verdict, and can only silence: those like them get no suggestion, and one
    that would have been contradicted counts as a loss. Someone who accepts whole pages and rejects the odd proposal
    would otherwise seem to reject everything.
    """
    labels, numbers = np.unique(np.where(verdicts == plain, _AS_PLAIN, verdicts), return_inverse=True)
    forest = grow_forest(evidence, numbers, progress)
    suggested, _ = _elect(forest.unseen_votes(evidence), labels, plain)
    judged = verdicts != NOT_JUDGED
    tested = (suggested != NOT_JUDGED) & (judged | (suggested != plain))
    right = tested & (suggested == verdicts)
    plain_right = tested & (~judged | (plain == verdicts))
    counted: tuple[Bools, ...] = tested, right, plain_right, right & ~plain_right, plain_right & ~right
    return Habits(forest, labels, Validation(*(int(each.sum()) for each in counted)))


def _elect(votes: Floats, labels: Objects, plain: Objects) -> tuple[Objects, Floats]:
    """The winning verdict of each row and its share. Votes for the plain model and for its very verdict add up."""
    verdicts = np.where(labels == _AS_PLAIN, plain[:, None], labels)
    is_plain = verdicts == plain[:, None]
    pooled = np.where(is_plain, (votes * is_plain).sum(1, keepdims=True), votes)
    best = np.arange(len(votes)), pooled.argmax(1)
    return verdicts[best], pooled[best]


def _beats_a_coin(heads: int, throws: int, luck: float) -> bool:
    return heads > 0 and bool(bdtrc(heads - 1, throws, 0.5) <= luck)
