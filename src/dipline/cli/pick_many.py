"""`dipline pick` on a list of logs. Each gets a process, so a crash or the interpreter's lock holds up no other."""

import hashlib
import json
import os
import pickle
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import numpy as np

from dipline.cli.options import tell
from dipline.cli.pick_job import PickJob
from dipline.errors import DiplineError
from dipline.files import Inputs, OutputKind, check_outputs, read_head, replacing
from dipline.formats.tables.recognising import pick_table_kind
from dipline.formats.tables.writing import check_table_name
from dipline.picker import Device, Model, load_model
from dipline.program import own_command

Outcome = Literal["picked", "already done", "failed"]

_CORES_PER_LOG = 2
_REFUSED = 2
_RECEIPT = OutputKind("a receipt", lambda path: bool(re.fullmatch(rb"[0-9a-f]{64} [0-9a-f]{64}\n", read_head(path))))


def check_tables(tables: list[Path], inputs: Inputs, overwrite: bool) -> None:
    """Refuse the whole run if any table, or the receipt beside it, may not be written."""
    for table in tables:
        check_table_name(table, [".csv"])
    outputs = dict.fromkeys(tables, pick_table_kind("dipline", "predictions"))
    outputs |= dict.fromkeys(map(_receipt_beside, tables), _RECEIPT)
    check_outputs(outputs, inputs, overwrite=overwrite)


def pick_many(jobs: list[PickJob], model: Model, model_path: Path | None, device: Device) -> None:
    """Run the jobs that are not finished yet, and sum up. Raises at the end if any failed."""
    # With two at least, one can pick while the other is read.
    pool = ThreadPoolExecutor(max(2, (os.cpu_count() or 1) // _CORES_PER_LOG if model.device == "CPU" else 0))
    outcomes: dict[Path, Outcome] = {}
    try:
        running = {pool.submit(_attempt, job, model.sha256, model_path, device): job for job in jobs}
        for finished in as_completed(running):
            outcomes[running[finished].log], said = finished.result()
            tell([f"[{len(outcomes)}/{len(jobs)}] {running[finished].log}", *(f"  {line}" for line in said)])
    finally:
        pool.shutdown(cancel_futures=True)
    counts = Counter(outcomes.values())
    summary = f"Of {len(jobs)} logs: {counts['picked']} picked, {counts['already done']} already done"
    if failed := [str(job.log) for job in jobs if outcomes[job.log] == "failed"]:
        raise DiplineError(f"{summary}, {len(failed)} failed: {', '.join(failed)}.")
    tell([f"{summary}."])


def _attempt(job: PickJob, model_sha256: str, model_path: Path | None, device: Device) -> tuple[Outcome, list[str]]:
    """Run a job unless its table is up to date. Returns how it went, and the lines to show."""
    receipt = _receipt_beside(job.output)
    try:
        recipe = _recipe(job, model_sha256)
        if job.output.is_file() and receipt.is_file() and receipt.read_bytes() == _receipt(recipe, job.output):
            return "already done", [f"{job.output} is up to date."]
        said = _run_apart(job, model_sha256, model_path, device)
        with replacing(receipt) as scratch:
            scratch.write_bytes(_receipt(recipe, job.output))
    except (DiplineError, OSError) as error:
        cause = f"Cannot use {error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error)
        said = cause.splitlines()
        if os.path.isfile(job.output):  # noqa: PTH113
            said.append(f"{job.output} is left from an earlier run.")
        return "failed", said
    return "picked", said


def _receipt_beside(table: Path) -> Path:
    """A hidden file that says what the table was made from, and what it held when it was written."""
    return table.with_name(f".{table.name}.done")


def _recipe(job: PickJob, model_sha256: str) -> str:
    """All that decides a table. The whole log is hashed, as an edit may keep both its size and its date."""
    if not job.log.is_file():
        raise DiplineError(f"There is no file {job.log}.")
    facts = [version("dipline"), model_sha256, job.log.name, _sha256(job.log), job.threshold, job.from_m, job.to_m]
    return json.dumps([*facts, asdict(job.options)], default=np.ndarray.tolist)


def _receipt(recipe: str, table: Path) -> bytes:
    return f"{hashlib.sha256(recipe.encode()).hexdigest()} {_sha256(table)}\n".encode()


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _run_apart(*request: object) -> list[str]:
    child = subprocess.run(
        own_command("--pick-job"),
        input=pickle.dumps(request),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        check=False,
    )
    said = child.stderr.decode(errors="replace").splitlines()
    if child.returncode == _REFUSED:
        raise DiplineError("\n".join(said))
    if child.returncode:
        raise DiplineError(" ".join([f"Picking stopped unexpectedly, with status {child.returncode}.", *said[-1:]]))
    return said


def _work(job: PickJob, model_sha256: str, model_path: Path | None, device: Device) -> int:
    try:
        model = load_model(model_path, device)
        if model.sha256 != model_sha256:
            raise DiplineError("The model file changed during the run.")
        job.run(model)
    except DiplineError as error:
        tell([str(error)])
        return _REFUSED
    return 0


def work_as_child() -> int:
    return _work(*pickle.load(sys.stdin.buffer))  # from `_run_apart`, never from a file
