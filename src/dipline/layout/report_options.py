"""What a report holds and what it is printed on: a template's choices, with the user's laid over them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from dipline.errors import DiplineError
from dipline.layout.settings import from_settings, setting
from dipline.layout.template import LogTemplate
from dipline.option_names import option

PaperName = Literal["a4", "a3", "letter", "continuous"]

PARTS = {
    "title": "Title block",
    "legend": "Legend",
    "log": "Composite log",
    "structures": "Table of structures",
    "intervals": "Figures by interval",
    "stereonets": "Stereonets and sets",
    "stress": "Breakouts and stress",
    "section": "Section of a high-angle hole",
    "appendix": "Appendix: agreement and model",
}
"""The titles of the parts by name, in the order in which they are printed."""
USUAL_PARTS = tuple(name for name in PARTS if name != "appendix")

FIGURES = {"rqd": "RQD, frequency and spacing", "intensity": "P10, P21 and P32", "thickness": "Stratigraphic thickness"}
"""The groups of columns that the table of intervals can have."""

PROJECT_TEMPLATE = "project"
"""Stands for a template's name, and means the layout that the project has on screen."""


@dataclass(frozen=True)
class ReportOptions:
    """The keys of a template's [report] table. `scale` is the N of 1:N. None leaves a choice to the report."""

    parts: tuple[str, ...] = setting("Parts", USUAL_PARTS, choices=PARTS)
    paper: PaperName = "a4"
    scale: int | None = setting("Scale", None, limits=(1, 9999))
    from_m: float | None = setting("From", None)
    to_m: float | None = setting("To", None)
    intervals_m: float | None = setting("Length of an interval", None, limits=(0.1, 20_000))
    figures: tuple[str, ...] = setting("Figures", tuple(FIGURES), choices=FIGURES)
    beta_from: Literal["top", "bottom"] = setting("Beta from", "bottom")
    include_proposed: bool = setting("Show unreviewed proposals", False)

    def __post_init__(self) -> None:
        if not self.parts:
            raise DiplineError(f"A report needs at least one of its parts: {', '.join(PARTS)}.")
        if self.from_m is not None and self.to_m is not None and self.from_m >= self.to_m:
            raise DiplineError(
                f"The top of the depth range, {self.from_m:g} m, must lie above its bottom, {self.to_m:g} m."
            )

    @classmethod
    def of(cls, template: LogTemplate | None, chosen: Mapping[str, Any]) -> Self:
        """The template's options, overridden by those `chosen` that are not None. Raises DiplineError for a bad one.

        `appendix` may be chosen too, and adds that part to the others.
        """
        own = {} if template is None else template.report
        try:
            usual = from_settings(cls, own)
        except DiplineError as error:
            raise DiplineError(f"The [report] table of the template is wrong: {error}") from None
        given = {name: value for name, value in chosen.items() if value is not None}
        if given.pop("appendix", False):
            given["parts"] = [*given.get("parts", usual.parts), "appendix"]
        if unknown := [name for name in given.get("parts", ()) if name not in PARTS]:
            raise DiplineError(f"{option('parts')} has no {unknown[0]!r:.60}. Choose from {', '.join(PARTS)}.")
        return from_settings(cls, {**own, **given})
