"""The Picker menu."""

from dipline.ui.actions.action import Menu, on_well, on_window
from dipline.ui.commands import picker, train
from dipline.ui.dialogs.models import ModelsDialog
from dipline.ui.widgets import accepted

MENU: Menu = [
    on_well("pick", "Run the model, or stop it", "Ctrl+R", picker.run_model),
    on_well("train", "Train the model on my reviewed depths…", "", train.train_model),
    on_window("models", "Models…", "", lambda host: accepted(ModelsDialog(host.window(), host.tasks))),
]
