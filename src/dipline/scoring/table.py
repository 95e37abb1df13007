"""How a score is written: the columns and rows that the terminal, the report and the window all show."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from dipline.scoring.metrics import Metrics
from dipline.text_table import UNDEFINED, aligned

NO_BETTER_THAN_CHANCE = "no better than chance"


@dataclass(frozen=True)
class NumberStyle:
    """The layouts of a count and of a ratio."""

    count: str
    ratio: str


TERMINAL = NumberStyle(count="{}", ratio=".3f")
DISPLAY = NumberStyle(count="{:,}", ratio=".2f")


@dataclass(frozen=True)
class ScoreColumn:
    """One figure of a score. `meaning` explains it in a tooltip, and `layout` may refer to the style's `ratio`.

    A column with no layout holds a count.
    """

    title: str
    meaning: str
    value: Callable[[Metrics], Any]
    layout: str | None = None

    def text(self, metrics: Metrics | None, style: NumberStyle = DISPLAY) -> str:
        """The figure as it is shown, or a dash if it is undefined or there is no score."""
        value = None if metrics is None else self.value(metrics)
        if value is None:
            return UNDEFINED
        return (self.layout or style.count).format(value, ratio=style.ratio)


def _depth_mae_cm(metrics: Metrics) -> float | None:
    return None if metrics.depth_mae_m is None else metrics.depth_mae_m * 100


_RATIO, _DEGREES, _PERCENT = "{0:{ratio}}", "{:.1f}°", "{:.0%}"
_BY_DEPTH = "From pairs made by depth alone: under a joint rule the angles would be good by construction."

TP = ScoreColumn("TP", "Hits", attrgetter("counts.tp"))
FP = ScoreColumn("FP", "False picks", attrgetter("counts.fp"))
FN = ScoreColumn("FN", "Misses", attrgetter("counts.fn"))
PRECISION = ScoreColumn("Precision", "The share of picks that are hits", attrgetter("counts.precision"), _RATIO)
RECALL = ScoreColumn(
    "Recall", "The share of the other side's picks that were found", attrgetter("counts.recall"), _RATIO
)
F1 = ScoreColumn("F1", "Precision and recall in one figure", attrgetter("counts.f1"), _RATIO)
CHANCE = ScoreColumn(
    "Chance", "The F1 of the same picks slid along the hole. It needs 3 m.", attrgetter("chance_f1"), _RATIO
)
F1_INTERVAL = ScoreColumn(
    "F1, 95 %",
    "The interval of F1, by block bootstrap over depth. It needs picks in 8 blocks of at least 1 m.",
    attrgetter("f1_interval"),
    "{0[0]:.2f}–{0[1]:.2f}",
)
LIFT = ScoreColumn("Lift", "F1 less its chance level", attrgetter("lift"), "{0:+{ratio}}")

RATIO_COLUMNS = (PRECISION, RECALL, F1, CHANCE)
COUNT_COLUMNS = (TP, FP, FN, *RATIO_COLUMNS, F1_INTERVAL)
ERROR_COLUMNS = (
    ScoreColumn("Depth MAE", "Mean absolute error of the hits", _depth_mae_cm, "{:.2f} cm"),
    ScoreColumn("Dip MAE", _BY_DEPTH, attrgetter("dip_mae_deg"), _DEGREES),
    ScoreColumn("Azimuth MAE", _BY_DEPTH, attrgetter("azimuth_mae_deg"), _DEGREES),
    ScoreColumn("Pole angle", f"Mean angle between the two planes. {_BY_DEPTH}", attrgetter("pole_mae_deg"), _DEGREES),
    ScoreColumn("Dip within 3°", _BY_DEPTH, attrgetter("dip_within_3_deg"), _PERCENT),
    ScoreColumn("Azimuth within 15°", _BY_DEPTH, attrgetter("azimuth_within_15_deg"), _PERCENT),
)


@dataclass(frozen=True)
class ScoreRow:
    """A name, a cell for each column, and what a reader must know beside them."""

    name: str
    cells: list[str]
    remarks: list[str]


@dataclass
class ScoreTable:
    """Scores as rows of text. `old_columns` follow the others, and show the score that a row is compared with.

    A table with F1 in it remarks on each score that is no better than chance, or rests on picks accepted in bulk.
    Turn `remarks_on_bulk` off where that number is given once for the whole table.
    """

    columns: Sequence[ScoreColumn]
    style: NumberStyle = DISPLAY
    old_columns: Sequence[ScoreColumn] = ()
    remarks_on_bulk: bool = True
    rows: list[ScoreRow] = field(default_factory=list)

    @property
    def titles(self) -> list[str]:
        return [column.title for column in (*self.columns, *self.old_columns)]

    def add(self, name: str, metrics: Metrics, remarks: Iterable[str] = (), old: Metrics | None = None) -> None:
        """Add a row for the score of all picks."""
        cells = [column.text(metrics, self.style) for column in self.columns]
        cells += [column.text(old, self.style) for column in self.old_columns]
        remarks = list(remarks)
        if F1 in self.columns:
            remarks += _remarks_on(metrics, self.remarks_on_bulk)
        self.rows.append(ScoreRow(name, cells, remarks))

    def add_with_groups(
        self, name: str, metrics: Metrics, remarks: Iterable[str] = (), old: Metrics | None = None
    ) -> None:
        """Add a row for all picks, and under it one for each group that has picks."""
        self.add(name, metrics, remarks, old)
        for group, of_group in metrics.by_group.items():
            if of_group.counts.f1 is not None:
                self.add(f"  {group}", of_group, old=None if old is None else old.by_group[group])

    def as_text(self, name_title: str) -> str:
        """The table for a terminal, with `name_title` over the rows' names."""
        lines = [[row.name, *row.cells, ", ".join(row.remarks)] for row in self.rows]
        return aligned([[name_title, *self.titles, ""], *lines])


def f1_phrase(metrics: Metrics) -> str:
    """A score within a sentence, such as "F1 0.40, chance 0.45, no better than chance"."""
    return ", ".join([f"F1 {F1.text(metrics)}", f"chance {CHANCE.text(metrics)}", *_remarks_on(metrics)])


def bulk_phrase(count: int) -> str:
    """Such as "1,200 accepted in bulk"."""
    return f"{count:,} accepted in bulk" if count else "none accepted in bulk"


def _remarks_on(metrics: Metrics, on_bulk: bool = True) -> list[str]:
    remarks = [NO_BETTER_THAN_CHANCE] if metrics.no_better_than_chance else []
    if on_bulk and metrics.accepted_in_bulk:
        remarks.append(bulk_phrase(metrics.accepted_in_bulk))
    return remarks


def counts_phrase(metrics: Metrics) -> str:
    """Such as "12 hits, 3 false, 1 missed"."""
    return f"{TP.text(metrics)} hits, {FP.text(metrics)} false, {FN.text(metrics)} missed"
