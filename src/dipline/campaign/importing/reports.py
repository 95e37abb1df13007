"""What an import tells its caller."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from dipline.errors import MissingInformationError

ImportOutcome = Literal["made", "kept", "picked", "already done", "failed", "read", "passed over"]


@dataclass(frozen=True)
class ImportReport:
    """What became of a hole, or of a file that no hole came from. `notes` are sentences, and give a failure's reason.

    `make_projects` reports a `project` as "made", or as "kept" if it was there already. `run_model` reports it as
    "picked" or "already done". A table is "read", and a file that is neither a log nor a table is "passed over".
    """

    name: str
    outcome: ImportOutcome
    files: tuple[Path, ...]
    notes: tuple[str, ...] = ()
    project: Path | None = None


OnReport = Callable[[ImportReport], None]


def no_reports(report: ImportReport) -> None:
    """For callers that do not watch."""


@dataclass(frozen=True, eq=False)
class ImportQuestion:
    """One question for some like `files`, which are logs or else one table. Their holes wait for the answer.

    `error` is what the first file raised. It may be a ScanQuestion or a TableQuestion, which list possible answers.
    `options` are the keywords that must be given. `optional` ones are for true dips, and are not asked for twice.
    `choices` are the holes or tables among which an option "well", "survey" or "collars" must choose.
    `other_errors` are what the files after the first raised.
    """

    about: Literal["logs", "survey", "collars"]
    files: tuple[Path, ...]
    error: MissingInformationError
    optional: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    other_errors: Mapping[Path, MissingInformationError] = field(default_factory=dict)

    def also_for(self, path: Path, error: MissingInformationError) -> "ImportQuestion":
        """The question with one more file that is like the others."""
        if path in self.files:
            return self
        return replace(self, files=(*self.files, path), other_errors={**self.other_errors, path: error})

    def without(self, answered: Collection[Path]) -> "ImportQuestion | None":
        """The question for its other files, or None if there are none."""
        files = tuple(path for path in self.files if path not in answered)
        return replace(self, files=files, error=self.other_errors.get(files[0], self.error)) if files else None

    @property
    def options(self) -> tuple[str, ...]:
        return self.error.options

    @property
    def per_file(self) -> tuple[str, ...]:
        """The options that are likely to differ from file to file, so that one answer for all would be wrong."""
        return ("top_m",) if "top_m" in self.options and len(self.files) > 1 else ()
