"""Taking an import's projects through the model, a few at once, each in a child process."""

import threading
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from dipline.campaign.import_record import MadeProject, file_at, updating
from dipline.campaign.importing.model_runs import HoleProposals, OutdatedProposalsError, RunSettings, propose, store
from dipline.campaign.importing.reports import ImportOutcome, ImportReport, OnReport
from dipline.campaign.importing.worker import ImportWorker
from dipline.campaign.shared_file import read_shared
from dipline.errors import Cancelled, DiplineError
from dipline.progress import Progress

_POLL_S = 0.1


class ModelRunner:
    """`projects` are by file name. Progress and reports come on the thread that calls `run`."""

    def __init__(
        self, folder: Path, projects: Mapping[str, MadeProject], settings: RunSettings, on_report: OnReport
    ) -> None:
        self._folder, self._projects, self._settings, self._on_report = folder, projects, settings, on_report
        self._shared_model = read_shared(folder).model
        self._shares = dict.fromkeys(projects, 0.0)
        self._stopping = threading.Event()
        self._idle: SimpleQueue[ImportWorker] = SimpleQueue()
        self._held: dict[str, HoleProposals] = {}
        self._repeated: set[str] = set()

    def run(self, at_once: int, progress: Progress) -> None:
        workers = [ImportWorker() for _ in range(at_once)]
        for worker in workers:
            self._idle.put(worker)
        pool = ThreadPoolExecutor(at_once)
        try:
            running = {pool.submit(self._propose, name): name for name in self._projects}
            while running:
                progress(sum(self._shares.values()) / len(self._shares))
                finished, _ = wait(running, _POLL_S, FIRST_COMPLETED)
                for future in [each for each in running if each in finished]:
                    name = running.pop(future)
                    if self._must_repeat(name, future):
                        running[pool.submit(self._propose, name)] = name
                if finished:
                    self._store_those_closed()
        finally:
            self._stopping.set()
            pool.shutdown(cancel_futures=True)
            for worker in workers:
                worker.close()
        for name, proposals in self._held.items():
            try:
                self._store(name, proposals)
            except DiplineError as error:
                self._report(name, "failed", f"The model's proposals were not saved. {error}")

    def _propose(self, name: str) -> HoleProposals:
        def note_share(share: float) -> None:
            if self._stopping.is_set():
                raise Cancelled
            self._shares[name] = share

        arguments = self._folder / name, self._projects[name].identity, self._settings, self._shared_model
        worker = self._idle.get()
        try:
            return worker.call(propose, *arguments, progress=note_share)
        finally:
            self._shares[name] = 1.0
            self._idle.put(worker)

    def _must_repeat(self, name: str, future: Future[HoleProposals]) -> bool:
        """Store what the model found. It runs once more on a project whose images changed under it."""
        try:
            proposals = future.result()
        except DiplineError as error:
            self._report(name, "failed", str(error))
            return False
        try:
            self._store(name, proposals)
        except OutdatedProposalsError:
            if name not in self._repeated:
                self._repeated.add(name)
                return True
            self._held[name] = proposals
        except DiplineError:  # a window has it open, and may have closed it by the end
            self._held[name] = proposals
        return False

    def _store_those_closed(self) -> None:
        """Give their runs to the projects that a window had open, and has closed since."""
        for name in list(self._held):
            with suppress(DiplineError):  # the last try, at the end, reports it
                self._store(name, self._held[name])
                del self._held[name]

    def _store(self, name: str, proposals: HoleProposals) -> None:
        if proposals:
            store(self._folder / name, proposals)
        self._report(name, "picked" if proposals else "already done", *proposals.notes)

    def _report(self, name: str, outcome: ImportOutcome, *notes: str) -> None:
        made, failed = self._projects[name], outcome == "failed"
        with updating(self._folder) as record:
            if name in record.projects:
                record.projects[name].model_pending = record.projects[name].model_pending and failed
                record.projects[name].reason = notes[0] if failed else ""
        files = tuple(file_at(self._folder, route) or Path(route) for route in made.logs)
        self._on_report(ImportReport(made.well, outcome, files, notes, self._folder / name))
