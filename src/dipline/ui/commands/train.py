"""Training the model from the window."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QListWidget

from dipline.child import ChildError, call_in_child
from dipline.errors import DiplineError, MissingInformationError
from dipline.files import PROJECT_SUFFIX, Inputs, check_outputs, check_writable
from dipline.picker.model_files import model_outputs
from dipline.progress import Progress
from dipline.ui.commands.files import inputs_of
from dipline.ui.dialogs.form import Form
from dipline.ui.model_run import chosen_model
from dipline.ui.settings import settings
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask, button, choose_file, choose_output, file_filter, row

_TASK = "Training the model"
_USE_NEW = "Use the new model"
_KEEP_OLD = "Keep the old one"
_TRAINER = "dipline.cli.train:train_for_window"


def train_model(well_view: WellView) -> None:
    view_model, session = well_view.view_model, well_view.session
    if any(task.title == _TASK for task in view_model.tasks.shown):
        raise DiplineError("The model is being trained already.")
    if not len(session.placed.reviewed_m):
        raise DiplineError("The model learns from reviewed depths. Mark some as reviewed first, or adopt a reference.")
    if (projects := _choose_projects(well_view)) is None:
        return
    start, kinds = chosen_model(), file_filter("ONNX models", [".onnx"])
    if (output := choose_output(well_view, "Save the new model", _free_name(projects[0]), kinds)) is None:
        return
    if not _may_write_model(well_view, output, [*inputs_of(well_view), *projects, start]):
        return
    arguments = ["--overwrite", f"--output={output}", *map(str, projects)]
    if start:
        arguments.append(f"--start={start}")
    autosave = session.document.autosave

    def train(progress: Progress) -> dict[str, Any]:
        if not autosave.wait():
            raise DiplineError("The latest edits are not saved, so the model cannot learn from them yet.")
        return run_training(arguments, progress)

    view_model.tasks.start(_TASK, train, lambda result: _announce(well_view, output, result))
    view_model.say("Training takes some minutes, and you can work meanwhile.")


def _may_write_model(well_view: WellView, model: Path, inputs: Inputs) -> bool:
    """Whether the files beside the model may be written. The file dialog has asked only about the model itself."""
    check_writable(model, inputs)
    beside = {path: kind for path, kind in model_outputs(model).items() if path != model}
    try:
        check_outputs(beside, inputs, overwrite=False)
    except MissingInformationError as error:
        question = f"{error.problem}\n\nTraining writes files beside the model, and would replace what is there."
        return ask(well_view, question, "Replace", risky=True) is not None
    return True


def _choose_projects(well_view: WellView) -> list[Path] | None:
    """The open project, and any others."""
    projects = [well_view.session.document.path]
    form = Form(
        well_view,
        "Train the model",
        "The model in use learns from the reviewed depths of these projects, and is then compared with the new one "
        "on depths that were held back. Of several wells, the last is held back whole. If you stop, train it again "
        "under the same name to resume.",
    )
    listing = QListWidget()
    listing.addItem(str(projects[0]))

    def add() -> None:
        path = choose_file(form, "Add a project", file_filter("Projects", [PROJECT_SUFFIX]))
        if path is not None and path.resolve() not in projects:
            projects.append(path.resolve())
            listing.addItem(str(projects[-1]))

    def remove() -> None:
        if (index := listing.currentRow()) > 0:
            del projects[index]
            listing.takeItem(index)

    form.rows.addRow(listing)
    form.rows.addRow(row(button("Add a project…", add, focus=True), button("Remove", remove, focus=True), None))
    return form.run("Train…", lambda: projects)


def _free_name(project: Path) -> Path:
    """The first unused model name. A stopped run has written no model, so it is offered its name again."""
    path, number = project.with_name(f"{project.stem}-model.onnx"), 1
    while path.exists():
        number += 1
        path = project.with_name(f"{project.stem}-model-{number}.onnx")
    return path


def run_training(arguments: list[str], progress: Progress) -> dict[str, Any]:
    """What `dipline train --json` reports. This blocks, and torch stays out of the window's own process."""
    try:
        return call_in_child(_TRAINER, arguments, progress=progress)
    except ChildError as error:
        raise DiplineError(f"Training stopped unexpectedly: {error}.") from error


def _announce(well_view: WellView, model: Path, result: dict[str, Any]) -> None:
    """Show the result in a notice, not a dialog: a key meant for a proposal must not choose a model."""

    def show() -> None:
        answers = [_USE_NEW, _KEEP_OLD] if result["recommended"] else [_KEEP_OLD, _USE_NEW]
        text = "\n\n".join(result["summary"]).replace("`", "")
        answer = ask(well_view, text, *answers, cancel="Decide later")
        if answer is None:
            return
        well_view.notice("trained", "")
        if answer == _USE_NEW:
            settings().setValue("model", str(model.resolve()))
            well_view.view_model.say(f"Picking will use {model.name}. Run the model again for its proposals.")

    verdict = "It beats the old one." if result["recommended"] else "It does not beat the old one."
    well_view.notice("trained", f"The new model, {model.name}, is ready. {verdict}", **{"Compare…": show})
