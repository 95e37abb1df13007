"""Ties while they are being worked on, before they become a step."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dipline.processing.depth_matching import MatchDepths
from dipline.processing.suggested_ties import SuggestedTie

# A suggestion this close to a tie in use would only fight with it.
_TOO_NEAR_M = 0.25


@dataclass(eq=False)
class DraftTie:
    """`suggestion` is what it came from, until it is moved. Only an `accepted` tie is used."""

    from_m: float
    to_m: float
    suggestion: SuggestedTie | None = None
    accepted: bool = True


class TieDraft:
    """`ties` are in order of their depth on the image."""

    def __init__(self, step: MatchDepths | None) -> None:
        self.ties = [DraftTie(*pair) for pair in (step.ties if step else ())]

    @property
    def accepted(self) -> list[DraftTie]:
        return [tie for tie in self.ties if tie.accepted]

    def step(self, image_only: bool = False) -> MatchDepths | None:
        """The step of the accepted ties, or None if there are none."""
        pairs = tuple((tie.from_m, tie.to_m) for tie in self.accepted)
        return MatchDepths(ties=pairs, image_only=image_only) if pairs else None

    def add(self, from_m: float, to_m: float | None = None) -> DraftTie:
        """Add a tie. Without `to_m`, it is one that changes nothing yet."""
        if to_m is None:
            step = self.step()
            to_m = from_m if step is None else step.matched_m(np.array([from_m])).item()
        tie = DraftTie(from_m, to_m)
        self.ties.append(tie)
        self._sort()
        return tie

    def move(self, tie: DraftTie, from_m: float, to_m: float) -> None:
        """Moving a suggestion accepts it, as the user's own."""
        tie.from_m, tie.to_m, tie.suggestion, tie.accepted = from_m, to_m, None, True
        self._sort()

    def remove(self, ties: Iterable[DraftTie]) -> None:
        gone = set(ties)
        self.ties = [tie for tie in self.ties if tie not in gone]

    def offer(self, suggestions: Iterable[SuggestedTie]) -> int:
        """Replace the suggestions that are still waiting. Returns how many there now are."""
        kept = self.accepted
        taken_m = np.array([tie.from_m for tie in kept])
        new = [each for each in suggestions if not (np.abs(taken_m - each.from_m) < _TOO_NEAR_M).any()]
        self.ties = [*kept, *(DraftTie(each.from_m, each.to_m, each, accepted=False) for each in new)]
        self._sort()
        return len(new)

    def _sort(self) -> None:
        self.ties.sort(key=lambda tie: tie.from_m)
