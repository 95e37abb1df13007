"""Opening, picking, editing and exporting use no network socket.

The job runs in a process where the kernel kills any thread or child that asks for a socket other than a local one,
so native libraries are held to it too.
"""

import ctypes
import os
import platform
import signal
import socket
import struct
import subprocess
import sys
from pathlib import Path

import pytest

# The number of the `socket` system call.
_SOCKET_CALL = {"x86_64": 41, "aarch64": 198}.get(platform.machine()) if sys.platform == "linux" else None

pytestmark = pytest.mark.skipif(_SOCKET_CALL is None, reason="needs Linux's seccomp")


def forbid_network_sockets():
    load, jump_if_equal, give = 0x20, 0x15, 0x06
    steps = [
        (load, 0, 0, 0),  # the call's number
        (jump_if_equal, 0, 3, _SOCKET_CALL),
        (load, 0, 0, 16),  # its first argument
        (jump_if_equal, 1, 0, socket.AF_UNIX),
        (give, 0, 0, 0x80000000),  # kill the process
        (give, 0, 0, 0x7FFF0000),  # allow
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    prctl, zero = ctypes.CDLL(None).prctl, ctypes.c_ulong(0)
    assert prctl(no_new_privileges, ctypes.c_ulong(1), zero, zero, zero) == 0
    assert prctl(set_seccomp, ctypes.c_ulong(by_filter), program, zero, zero) == 0


def without_network(code, folder):
    script = f"import test_offline; test_offline.forbid_network_sockets(); {code}"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    return subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )


def main_job():
    from PySide6.QtCore import QCoreApplication, Qt
    from ui.driver import Driver, choosing, clicking, enter

    from dipline.cli import main
    from dipline.ui.app import make_application
    from dipline.ui.window import MainWindow

    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    application = make_application()
    app = Driver(MainWindow())
    app.window.show()
    app.open(Path("well.las").resolve(), enter)
    app.keys("Ctrl+R", answers=[clicking("Show all")])
    app.session.select(app.session.rows.id[:1])
    app.keys("Down", "J", "A", "X")
    app.keys("Ctrl+E", answers=[enter, choosing(Path("picks.xlsx").resolve())])
    app.menu("manual")
    application.closeAllWindows()
    assert main(["info", "well.dlis"]) == 0


def test_the_guard_catches_a_native_socket(tmp_path):
    """The socket is only asked for: it is never given an address."""
    done = without_network(f"import ctypes; ctypes.CDLL(None).socket({int(socket.AF_INET)}, 1, 0)", tmp_path)
    assert done.returncode == -signal.SIGSYS, done.stderr


def test_the_main_job_opens_no_network_socket(tmp_path):
    from logs.writers import made_up, write_dlis
    from ui import wells

    from dipline import read_picks

    wells.write_log(tmp_path / "well.las")
    write_dlis(tmp_path / "well.dlis", made_up())
    done = without_network("test_offline.main_job()", tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(read_picks(tmp_path / "picks.xlsx")) == 2
