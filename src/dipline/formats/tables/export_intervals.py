"""The interval table: figures by interval for one well or many, as columns and as a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dipline.errors import DiplineError
from dipline.files import Inputs, check_outputs, check_writable
from dipline.formats.tables.cells import DECIMALS, guarded
from dipline.formats.tables.recognising import INTERVAL_TABLE
from dipline.formats.tables.writing import OutputColumn, check_table_name, write_grid
from dipline.geometry import intervals
from dipline.geometry.log_geometry import DepthUnit
from dipline.option_names import option
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure.counting import chosen_fractures, missing_choice, reviewed_depths_m
from dipline.structure.interval_figures import COLUMNS, IntervalFigures, check_interval_length, interval_figures
from dipline.structure.statistics import TERZAGHI_CAP_DEG
from dipline.units import in_unit
from dipline.wording import first_few

IntervalSplit = Literal["class", "set"]
MOST_ROWS = 1_000_000
"""A spreadsheet holds little more."""
_WHOLE_NUMBERS = ("fractures", "open_fractures", "dip_cap_deg")


@dataclass(frozen=True)
class IntervalChoice:
    """What an interval table is of. With `by`, each class or set has its own rows."""

    length_m: float
    classes: tuple[str, ...] = ()
    set_name: str = ""
    by: IntervalSplit | None = None


@dataclass(frozen=True)
class IntervalSummary:
    """How many rows were written, and sentences on what their reader must know."""

    written: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return " ".join([f"{self.written:,} intervals written.", *self.notes])


def interval_columns(
    wells: Sequence[InterpretedWell], choice: IntervalChoice, depth_unit: DepthUnit | None = None
) -> dict[str, NDArray[Any]]:
    """The table's columns by name, well after well. Depths are also in feet if `depth_unit`, or any log, is."""
    _check_choice(wells, choice)
    named = [each for well in wells for each in _figures_of(well, choice)]
    tables = [figures for _, figures in named]
    lengths = [len(each) for each in tables]
    if sum(lengths) > MOST_ROWS:
        raise DiplineError(
            f"The table would have {sum(lengths):,} rows, and the limit is {MOST_ROWS:,}. Use longer intervals."
        )

    def repeated(texts: Sequence[str]) -> NDArray[Any]:
        return np.array(texts, object).repeat(lengths)

    columns = {"well": repeated([each.well.name for each in tables])}
    for name in COLUMNS:
        columns[name] = np.concatenate([np.empty(0), *(getattr(each, name) for each in tables)])
    units = {depth_unit} if depth_unit else {well.geometry.depth_unit for well in wells}
    if "ft" in units:
        columns |= {f"{end}_ft": columns[f"{end}_m"] * in_unit(1.0, "ft") for end in ("top", "bottom")}
    columns["classes"] = repeated([classes for classes, _ in named])
    columns["set"] = repeated([each.set_name for each in tables])
    columns["dip_cap_deg"] = np.full(sum(lengths), TERZAGHI_CAP_DEG)
    return columns


def write_interval_table(
    wells: Sequence[InterpretedWell],
    path: Path,
    choice: IntervalChoice,
    *,
    depth_unit: DepthUnit | None = None,
    inputs: Inputs = (),
    overwrite: bool = False,
) -> IntervalSummary:
    """Write CSV, or a workbook if the name ends in .xlsx. Without `overwrite` it replaces only an interval table."""
    check_writable(path, inputs)
    check_table_name(path, (".csv", ".xlsx"))
    check_outputs({path: INTERVAL_TABLE}, overwrite=overwrite)
    columns = interval_columns(wells, choice, depth_unit)
    write_grid(
        path, [_output_column(name, values) for name, values in columns.items()], [well.header for well in wells]
    )
    return IntervalSummary(len(columns["well"]), _notes(wells, choice))


def _output_column(name: str, values: NDArray[Any]) -> OutputColumn:
    if values.dtype == object:
        texts = {text: guarded(text) for text in set(values.tolist())}
        return OutputColumn(name, "", [texts[text] for text in values.tolist()])
    return OutputColumn(name, "", values, decimals=0 if name in _WHOLE_NUMBERS else DECIMALS)


def _figures_of(well: InterpretedWell, choice: IntervalChoice) -> list[tuple[str, IntervalFigures]]:
    """One well's figures for the whole choice, or for each class or set in it, with the names of their classes."""
    length_m, classes = choice.length_m, choice.classes
    if choice.by != "class":
        set_names = [each.name for each in well.sets] if choice.by == "set" else [choice.set_name]
        return [("; ".join(classes), interval_figures(well, length_m, classes, name)) for name in set_names]
    if classes:
        return [(name, interval_figures(well, length_m, [name], choice.set_name)) for name in classes]
    # The other fractures are taken out, since choosing a class would also say that it is not healed.
    picks, natural = well.picks, chosen_fractures(well)
    present = set(picks.class_name[natural].tolist())
    by_class = {
        name: replace(well, picks=picks.where(~natural | (picks.class_name == name)))
        for name in (each.name for each in well.classes if each.name in present)
    }
    return [(name, interval_figures(part, length_m, (), choice.set_name)) for name, part in by_class.items()]


def _check_choice(wells: Sequence[InterpretedWell], choice: IntervalChoice) -> None:
    check_interval_length(choice.length_m)
    if not wells:
        raise DiplineError("There is nothing to export: there is no project.")
    if choice.by == "set" and choice.set_name:
        raise DiplineError(f"Either name one set, or list them all with {option('by', 'set')}.")
    set_names = list(dict.fromkeys(each.name for well in wells for each in well.sets))
    if (choice.by == "set" or choice.set_name) and not set_names:
        raise DiplineError("There are no fracture sets. Make them in the window, under Structure, Sets.")
    if missing := missing_choice(wells, (), choice.set_name):
        raise DiplineError(f"There is no {missing[0]}. The sets are {first_few(set_names, most=12)}.")
    if missing := missing_choice(wells, choice.classes, ""):
        class_names = list(dict.fromkeys(each.name for well in wells for each in well.classes))
        raise DiplineError(f"There is no {missing[0]}. The classes are {first_few(class_names, most=12)}.")
    if choice.by == "class" and not choice.classes and not any(chosen_fractures(well).any() for well in wells):
        raise DiplineError("There is no fracture to list by class.")


def _notes(wells: Sequence[InterpretedWell], choice: IntervalChoice) -> tuple[str, ...]:
    notes = ["RQD is from the image, and is usually higher than that of core."]
    reviewed_m = [reviewed_depths_m(well) for well in wells]
    if idle := [well.name for well, spans_m in zip(wells, reviewed_m, strict=True) if not len(spans_m)]:
        notes.append(f"No depths are marked as reviewed in {first_few(idle)}, so the figures there are empty.")
    left_out = sum(
        np.count_nonzero(chosen_fractures(well, choice.classes) & ~intervals.contains(spans_m, well.picks.depth_m))
        for well, spans_m in zip(wells, reviewed_m, strict=True)
    )
    if left_out:
        notes.append(f"Fractures that lie outside the reviewed depths are not counted: {left_out:,}.")
    if choice.set_name or choice.by == "set":
        has_none = [well.name for well in wells if not well.sets or missing_choice([well], (), choice.set_name)]
        if has_none:
            notes.append(f"There is no such set in {first_few(has_none)}.")
    return tuple(notes)
