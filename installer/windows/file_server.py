"""What prove_wine.py runs inside the frozen app, where S: and \\\\mock-server\\wells are one local folder.

Wine resolves both to S:, and Windows resolves both to the share. So that one call is made to answer as Windows does.
"""

import ntpath
import shutil
from pathlib import Path

import dipline
from dipline.cli import main
from dipline.errors import DiplineError
from dipline.files import user_folder
from dipline.project import read_project

on_wine = ntpath._getfinalpathname
ntpath._getfinalpathname = lambda path: on_wine(path).replace("\\\\?\\S:", r"\\?\UNC\mock-server\wells")

for project, log in (("mapped.dipline", r"S:\Łódź.dlis"), ("share.dipline", r"\\mock-server\wells\Łódź.dlis")):
    assert main(["pick", log, "-o", project]) == 0
    assert list(read_project(Path(project)).record.paths.values()) == [["//mock-server/wells/Łódź.dlis"]]
    assert dipline.open_project(project).images[0].open().values.size

    # To a user who has never opened a log there, the project is a stranger's.
    shutil.rmtree(user_folder("settings") / "servers")
    try:
        dipline.open_project(project).images[0].open()
    except DiplineError:
        continue
    raise AssertionError("A stranger's project made Windows call a server.")

# A project may itself be on the share, beside its log.
assert main(["pick", r"S:\Łódź.dlis", "-o", r"S:\beside.dipline"]) == 0
shutil.rmtree(user_folder("settings") / "servers")
assert dipline.open_project(r"\\mock-server\wells\beside.dipline").images[0].open().values.size
