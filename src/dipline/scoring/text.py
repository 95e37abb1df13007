"""Readings as plain-text tables."""

from dipline.scoring.metrics import Metrics
from dipline.text_table import UNDEFINED


def count_cells(reading: Metrics) -> list[str]:
    counts = reading.counts
    return [
        *(str(tally) for tally in (counts.tp, counts.fp, counts.fn)),
        *(cell("{:.3f}", ratio) for ratio in (counts.precision, counts.recall, counts.f1, reading.chance_f1)),
        cell("{0[0]:.2f}–{0[1]:.2f}", reading.f1_interval),
        "no better than chance" if reading.no_better_than_chance else "",
    ]


def cell(layout: str, value: object) -> str:
    return UNDEFINED if value is None else layout.format(value)
