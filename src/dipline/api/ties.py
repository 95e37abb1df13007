"""`dipline.suggest_ties`."""

from dipline.arguments import checked
from dipline.image_log import Curve, ImageLog
from dipline.processing import suggested_ties
from dipline.processing.suggested_ties import SEARCH_M, SuggestedTie
from dipline.progress import Progress, no_progress


@checked()
def suggest_ties(
    log: ImageLog | Curve, reference: ImageLog | Curve, search_m: float = SEARCH_M, *, progress: Progress = no_progress
) -> tuple[SuggestedTie, ...]:
    """Ties from an image or a curve to a reference that it misses by up to `search_m`. Unrelated logs get none.

    Each has `from_m`, `to_m`, `correlation` and `sureness`. Give them, or some, as the `ties` of `steps.MatchDepths`.

    >>> import dipline
    >>> log = dipline.open_log(dipline.resources.EXAMPLE_LOG)
    >>> deeper = dipline.process(log, [dipline.steps.MatchDepths(ties=[(log.geometry.top_m, log.geometry.top_m + 1)])])
    >>> {round(tie.to_m - tie.from_m, 2) for tie in suggest_ties(log, deeper)}
    {1.0}
    """
    return suggested_ties.suggest_ties(log, reference, search_m, progress)
