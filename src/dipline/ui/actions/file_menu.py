"""The File menu."""

from functools import partial

from dipline.ui.actions.action import Action, Menu, after_reading, on_well, on_window
from dipline.ui.commands import deliverables, describing, files, header, images, interval_figures, reference, report

MENU: Menu = [
    on_window("open", "Open a log or project…", "Ctrl+O", lambda host: host.choose_file()),
    on_window("example", "Open the synthetic example", "", lambda host: host.open_example()),
    None,
    on_well("header", "The well's header…", "", header.edit_header),
    after_reading(on_well("geometry", "Geometry…", "Ctrl+I", images.correct_geometry)),
    after_reading(
        on_well("add_image", "Add another image of this file…", "", partial(images.add_image, from_another_file=False))
    ),
    after_reading(
        on_well("add_file", "Add an image from another file…", "", partial(images.add_image, from_another_file=True))
    ),
    Action("reread", "Read the geometry from the file again", (), images.read_geometry_again, listed=False),
    on_well("locate", "Locate the log…", "", images.locate_log),
    None,
    after_reading(on_well("import_reference", "Import reference picks…", "Ctrl+Shift+O", reference.import_reference)),
    after_reading(
        on_well("import_wall_features", "Import breakouts and induced fractures…", "", files.import_wall_features)
    ),
    on_well("import_intervals", "Import lithology, tops or comments…", "", describing.import_intervals),
    after_reading(on_well("export", "Export picks…", "Ctrl+E", files.export_picks)),
    after_reading(
        on_well("export_wall_features", "Export breakouts and induced fractures…", "", files.export_wall_features)
    ),
    after_reading(on_well("export_intervals", "Export figures by interval…", "", interval_figures.export_intervals)),
    after_reading(on_well("export_density", "Export fracture density…", "", deliverables.export_density)),
    on_well("export_picture", "Save a view as a picture…", "", deliverables.export_picture),
    after_reading(on_well("report", "Write the report…", "Ctrl+P", report.export_report)),
    None,
    on_well("save_as", "Save As…", "Ctrl+Shift+S", files.save_as),
    on_window("close", "Close the project", "Ctrl+W", lambda host: host.close_project()),
    on_window("quit", "Quit", "Ctrl+Q", lambda host: host.window().close()),
]
