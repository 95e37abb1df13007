"""What a report says of a hole's other runs, at depths that the images it shows do not reach."""

from collections.abc import Sequence

from dipline.geometry import intervals
from dipline.plotting.report.scope import ReportScope
from dipline.well import WellImage

# Two images of one run may end a few rows apart.
_NEGLIGIBLE_M = 0.1


def other_run_cautions(scope: ReportScope, shown: Sequence[WellImage]) -> list[str]:
    """A sentence for each image that has depths which none of the `shown` images has."""
    covered_m = intervals.union(*(image.frame.logged_m for image in shown))
    cautions = []
    for image in scope.well.interpretation.images:
        if shown and image.framed:
            spans_m = intervals.subtract(scope.within(image.frame.logged_m), covered_m)
            spans_m = spans_m[spans_m[:, 1] - spans_m[:, 0] > _NEGLIGIBLE_M]
            if len(spans_m):
                depths = " and ".join(scope.well.span_text(*span_m) for span_m in spans_m)
                cautions.append(f"The image of {depths} is not shown here: it is {image.label}.")
                covered_m = intervals.union(covered_m, spans_m)
    return cautions
