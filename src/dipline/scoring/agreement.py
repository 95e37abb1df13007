"""A signed tolerance and its amendments, chained by hashes so that a changed history shows."""

import hashlib
import json
import math
import tomllib
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from dipline.errors import DiplineError
from dipline.scoring.tolerance import Tolerance

Change = Literal["loosened", "tightened", "loosened and tightened"]
_FORMAT = 1
_LARGEST_FILE_BYTES = 1_000_000
_HEADER = "# A signed Dipline tolerance. The last entry is in force. Edited by hand, this file is refused.\n"


@dataclass(frozen=True)
class Signature:
    """One signature. `note` is an amendment's reason, and `change` what it did to the tolerance before it."""

    name: str
    time: datetime
    tolerance: Tolerance
    floor_m: float
    note: str
    scores_seen: bool
    change: Change | None = None
    hash: str = ""

    def as_dict(self) -> dict[str, Any]:
        """The fields as the agreement's file has them. Those that are None are left out."""
        limits = {name: float(value) for name, value in vars(self.tolerance).items() if value is not None}
        fields = {
            "name": self.name,
            "time": self.time.isoformat(),
            **limits,
            "same_group": bool(self.tolerance.same_group),
            "floor_m": float(self.floor_m),
            "scores_seen": bool(self.scores_seen),
            "note": self.note,
        }
        if self.change:
            fields["change"] = self.change
        fields["hash"] = self.hash
        return fields

    def describe(self) -> str:
        """A sentence that says who signed what, when, and whether they had seen scores."""
        action = f"{self.change.capitalize()} to" if self.change else "Signed at"
        order = "after" if self.scores_seen else "before"
        ending = ": " + " ".join(self.note.split()) if self.note else "."
        when = f"{self.time:%Y-%m-%d %H:%M} UTC"
        return f"{action} {self.tolerance.label} by {self.name} on {when}, {order} seeing scores{ending}"


@dataclass(frozen=True)
class Agreement:
    """A tolerance's signatures, oldest first. Make one with `sign`.

    The hashes show that the history was changed. They do not prove who signed.
    """

    entries: tuple[Signature, ...]

    @property
    def tolerance(self) -> Tolerance:
        """The tolerance in force."""
        return self.entries[-1].tolerance

    @property
    def tolerances(self) -> tuple[Tolerance, ...]:
        """Each tolerance that was ever in force, newest first."""
        return tuple(dict.fromkeys(entry.tolerance for entry in reversed(self.entries)))

    def amend(
        self,
        name: str,
        tolerance: Tolerance,
        floor_m: float,
        reason: str,
        *,
        scores_seen: bool = True,
        time: datetime | None = None,
    ) -> "Agreement":
        """The agreement with one more signature, whose `change` says which way the tolerance moved."""
        return self._extended(Signature(name, time or _now(), tolerance, floor_m, reason, scores_seen))

    def describe(self) -> list[str]:
        """A sentence for each entry."""
        return [entry.describe() for entry in self.entries]

    def to_text(self) -> str:
        """The content of the agreement's TOML file."""
        tables = ("\n[[entry]]\n" + _toml(entry.as_dict()) for entry in self.entries)
        return _HEADER + _toml({"format": _FORMAT, "seal": self._seal()}) + "".join(tables)

    @classmethod
    def from_text(cls, text: str) -> "Agreement":
        """The agreement that `to_text` wrote. Raises DiplineError if the text was changed or is damaged.

        Every entry is signed afresh, so a file passes only if signing could have made it.
        """
        agreement = cls(())
        try:
            document = tomllib.loads(text)
            if document["format"] != _FORMAT:
                raise DiplineError("This agreement is in a format that this version of Dipline cannot read.")
            for number, table in enumerate(document["entry"], 1):
                agreement = agreement._extended(_signature_from(table))
                if agreement.entries[-1].as_dict() != table:
                    raise DiplineError(f"The agreement's history was changed after signing, at entry {number}.")
            if document["seal"] != agreement._seal() or len(document) != 3:
                raise DiplineError("The agreement's history was changed after signing: its seal does not fit.")
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise DiplineError("This is not a signed agreement, or it is damaged.") from error
        return agreement

    @classmethod
    def from_file(cls, path: Path) -> "Agreement":
        try:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return cls.from_text(file.read(_LARGEST_FILE_BYTES))
        except OSError as error:
            raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error
        except DiplineError as error:
            raise DiplineError(f"{path}: {error}") from error

    def _extended(self, entry: Signature) -> "Agreement":
        """The agreement with this signature checked, hashed and added."""
        entry = replace(
            entry, name=" ".join(entry.name.split()), note=entry.note.strip(), time=entry.time.astimezone(UTC)
        )
        _check(entry)
        if self.entries:
            if not entry.note:
                raise DiplineError("An amendment needs a reason.")
            if (moved := tolerance_change(self.tolerance, entry.tolerance)) is None:
                raise DiplineError(f"The signed tolerance is {self.tolerance.label} already.")
            entry = replace(entry, change=moved)
        before = self.entries[-1].hash if self.entries else ""
        return Agreement((*self.entries, replace(entry, hash=_hash(before, entry.as_dict()))))

    def _seal(self) -> str:
        """A hash of the last entry and the number of entries. Without it, amendments could be cut off unseen."""
        return _hash(self.entries[-1].hash, len(self.entries))


def sign(
    name: str, tolerance: Tolerance, floor_m: float, note: str = "", *, scores_seen: bool, time: datetime | None = None
) -> Agreement:
    """A new agreement with one signature. `floor_m` is the log's sensor floor."""
    return Agreement(())._extended(Signature(name, time or _now(), tolerance, floor_m, note, scores_seen))


def tolerance_change(old: Tolerance, new: Tolerance) -> Change | None:
    """Which way a tolerance moved, or None if it did not."""
    limits = zip(_limits(old), _limits(new), strict=True)
    moved = [(before, after) for before, after in limits if not math.isclose(before, after)]
    loosened = any(after > before for before, after in moved)
    tightened = any(after < before for before, after in moved)
    if loosened and tightened:
        return "loosened and tightened"
    if loosened:
        return "loosened"
    return "tightened" if tightened else None


def _limits(rule: Tolerance) -> tuple[float, float, float, float]:
    """The rule's depth, dip, azimuth and group limits, as numbers that are larger where it is looser."""
    return rule.depth_m, rule.dip_deg or math.inf, rule.azimuth_deg or math.inf, 0 if rule.same_group else 1


def _check(entry: Signature) -> None:
    if not entry.name:
        raise DiplineError("Signing needs the name of who signs.")
    if entry.tolerance.dip_deg is None:
        raise DiplineError("A signed tolerance needs depth and dip together.")
    if not 0 < entry.floor_m < math.inf:
        raise DiplineError("Signing needs the log's sensor floor.")
    if entry.tolerance.is_below(entry.floor_m):
        raise DiplineError(
            f"A window of {entry.tolerance.depth_only.label} is below this log's sensor floor of "
            f"{entry.floor_m * 100:.4g} cm, so it cannot be signed."
        )


def _signature_from(table: dict[str, Any]) -> Signature:
    tolerance = Tolerance(table["depth_m"], table.get("dip_deg"), table.get("azimuth_deg"), table["same_group"])
    time = datetime.fromisoformat(table["time"])
    return Signature(table["name"], time, tolerance, table["floor_m"], table["note"], table["scores_seen"])


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _hash(*content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _toml(values: dict[str, Any]) -> str:
    """A line of TOML for each value. JSON's numbers, booleans and strings serve, but TOML wants DEL escaped."""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    return "".join(lines).replace("\x7f", "\\u007f")
