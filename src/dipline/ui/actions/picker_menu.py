"""The Picker menu."""

from dipline.ui.actions.action import Menu, on_model, on_well, on_window
from dipline.ui.commands import picker, train, wall_features
from dipline.ui.dialogs.models import ModelsDialog
from dipline.ui.widgets import accepted

MENU: Menu = [
    on_well("pick", "Run the model, or stop it", "Ctrl+R", picker.run_model),
    on_well("train", "Train the model on my reviewed depths…", "", train.train_model),
    on_window("models", "Models…", "", lambda host: accepted(ModelsDialog(host.window(), host.tasks))),
    None,
    on_well("propose_breakouts", "Propose breakouts and induced fractures", "Ctrl+B", wall_features.propose),
    on_model("accept_wall_features", "Accept all of those proposals", "", wall_features.accept_all),
    on_well("wall_feature_reference", "Score them against a table…", "", wall_features.choose_reference),
]
