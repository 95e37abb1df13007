"""Whether the installed fonts can print a well's text."""

from itertools import chain

from PySide6.QtGui import QFontDatabase

from dipline.errors import DiplineError
from dipline.plotting.report.text import PLAIN
from dipline.plotting.snapshot import WellSnapshot

_MOST_NAMED = 12


def check_fonts() -> None:
    if not QFontDatabase.families():
        raise DiplineError("The report needs a font, and none is installed. On Debian or Ubuntu: fonts-dejavu-core.")


def font_notes(well: WellSnapshot) -> tuple[str, ...]:
    """A sentence on the characters in the user's text that no font has, if there are any."""
    interpretation = well.interpretation
    texts = chain(
        (value for value in vars(interpretation.header).values() if isinstance(value, str)),
        set(well.rows.note.tolist()),
        (each.note for each in well.wall_features),
        (each.text for each in interpretation.intervals),
        (each.name for each in well.classes),
        (each.name for each in interpretation.sets),
        (each.name for each in interpretation.attribute_lists),
        (value.code + value.meaning for each in interpretation.attribute_lists for value in each.values),
    )
    metrics = PLAIN.metrics()
    missing = [each for each in sorted(set("".join(texts))) if each.isprintable() and not metrics.inFontUcs4(ord(each))]
    if not missing:
        return ()
    named = " ".join(missing[:_MOST_NAMED])
    return (f"No installed font has some characters, such as {named}, so they do not print. Install one that does.",)
