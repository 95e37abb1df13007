"""`dipline pick` on a list of logs. Each gets a process, so a crash or the interpreter's lock holds up no other."""

import hashlib
import io
import json
import os
import re
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import redirect_stderr
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from dipline.child import ChildError, call_in_child
from dipline.cli.options import tell
from dipline.cli.pick_job import PickJob
from dipline.errors import Cancelled, DiplineError
from dipline.files import Inputs, OutputKind, check_outputs, read_head, replacing
from dipline.formats.tables.recognising import pick_table_kind
from dipline.formats.tables.writing import check_table_name
from dipline.picker import Device, Model, load_model
from dipline.progress import Progress

Outcome = Literal["picked", "already done", "failed"]

_CORES_PER_LOG = 2
_GPU_WAIT_S = 10
_RECEIPT = OutputKind("a receipt", lambda path: bool(re.fullmatch(rb"[0-9a-f]{64} [0-9a-f]{64}\n", read_head(path))))


class _ModelChoice(NamedTuple):
    """The model that each child must load."""

    path: Path | None
    sha256: str
    device: Device


def check_tables(tables: list[Path], inputs: Inputs, overwrite: bool) -> None:
    """Refuse the whole run if any table, or the receipt beside it, may not be written."""
    for table in tables:
        check_table_name(table, [".csv"])
    outputs = dict.fromkeys(tables, pick_table_kind("dipline", "predictions"))
    outputs |= dict.fromkeys(map(_receipt_beside, tables), _RECEIPT)
    check_outputs(outputs, inputs, overwrite=overwrite)


def pick_many(jobs: list[PickJob], model: Model, model_path: Path | None, device: Device) -> None:
    """Run the jobs that are not finished yet, and sum up. Raises at the end if any failed."""
    pool = ThreadPoolExecutor(logs_at_once(model))
    choice = _ModelChoice(model_path, model.sha256, device)
    stopping = threading.Event()
    outcomes: dict[Path, Outcome] = {}
    try:
        running = {pool.submit(_attempt, job, choice, stopping): job for job in jobs}
        for finished in as_completed(running):
            outcomes[running[finished].log], said = finished.result()
            tell([f"[{len(outcomes)}/{len(jobs)}] {running[finished].log}", *(f"  {line}" for line in said)])
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
    sum_up({job.log: outcomes[job.log] for job in jobs})


def logs_at_once(model: Model) -> int:
    """Two logs keep a GPU busy, and with two one can be picked while the other is read."""
    model.devices.wait(_GPU_WAIT_S)
    return max(2, (os.cpu_count() or 1) // _CORES_PER_LOG) if model.device == "CPU" else 2


def sum_up(outcomes: Mapping[Path, Outcome], failed_tables: Sequence[Path] = ()) -> None:
    """Tell how each kind of outcome counts. Raises if a log failed, or a table that the logs needed."""
    counts = Counter(outcomes.values())
    summary = f"Of {len(outcomes)} logs: {counts['picked']} picked, {counts['already done']} already done"
    if failed := [str(log) for log, outcome in outcomes.items() if outcome == "failed"]:
        summary += f", {len(failed)} failed: {', '.join(failed)}"
    if failed_tables:
        summary += f". Could not use {', '.join(map(str, failed_tables))}"
    if failed or failed_tables:
        raise DiplineError(f"{summary}.")
    tell([f"{summary}."])


def _attempt(job: PickJob, choice: _ModelChoice, stopping: threading.Event) -> tuple[Outcome, list[str]]:
    """Run a job unless its table is up to date. Returns how it went, and the lines to show."""
    receipt = _receipt_beside(job.output)
    try:
        inputs = _inputs_text(job, choice.sha256)
        if job.output.is_file() and receipt.is_file() and receipt.read_bytes() == _receipt(inputs, job.output):
            return "already done", [f"{job.output} is up to date."]
        outcome, lines = _run_in_child(job, choice, stopping)
        if outcome == "picked":
            with replacing(receipt) as scratch:
                scratch.write_bytes(_receipt(inputs, job.output))
    except DiplineError as error:
        outcome, lines = "failed", str(error).splitlines()
    except OSError as error:
        outcome, lines = "failed", [f"Cannot use {error.filename}: {error.strerror}."]
    if outcome == "failed" and os.path.isfile(job.output):  # noqa: PTH113
        lines.append(f"{job.output} is left from an earlier run.")
    return outcome, lines


def _receipt_beside(table: Path) -> Path:
    """A hidden file that says what the table was made from, and what it held when it was written."""
    return table.with_name(f".{table.name}.done")


def _inputs_text(job: PickJob, model_sha256: str) -> str:
    """All that decides a table. The whole log is hashed, as an edit may keep both its size and its date."""
    if not job.log.is_file():
        raise DiplineError(f"There is no file {job.log}.")
    values = [version("dipline"), model_sha256, job.log.name, _sha256(job.log), job.threshold, job.from_m, job.to_m]
    return json.dumps([*values, asdict(job.options), *map(repr, job.steps)], default=np.ndarray.tolist)


def _receipt(inputs: str, table: Path) -> bytes:
    return f"{hashlib.sha256(inputs.encode()).hexdigest()} {_sha256(table)}\n".encode()


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _run_in_child(job: PickJob, choice: _ModelChoice, stopping: threading.Event) -> tuple[Outcome, list[str]]:
    def stop_if_asked(share: float) -> None:
        if stopping.is_set():
            raise Cancelled

    try:
        return call_in_child(_run_job, job, choice, progress=stop_if_asked)
    except ChildError as error:
        return "failed", [f"Picking stopped unexpectedly: {error}."]


def _run_job(job: PickJob, choice: _ModelChoice, progress: Progress) -> tuple[Outcome, list[str]]:
    """What the child does. Returns how it went, and the lines that the job printed."""
    outcome: Outcome = "picked"
    with redirect_stderr(io.StringIO()) as printed:
        try:
            model = load_model(choice.path, choice.device)
            if model.sha256 != choice.sha256:
                raise DiplineError("The model file changed during the run.")
            job.run(model)
        except DiplineError as error:
            tell([str(error)])
            outcome = "failed"
    return outcome, printed.getvalue().splitlines()
