"""Install the Windows setup program in FOLDER under Wine, try its commands, and uninstall it.

Run it with the development environment's Python, under `xvfb-run` where there is no display.
Set WINEPREFIX to a folder to keep Wine's own files for the next run. The file server is a local folder.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import wine
from inside import run_inside

import dipline

_HERE = Path(__file__).resolve().parent
_HOME = r"C:\Użytkownicy\Łukasz"  # the code page of Western Windows has neither ż nor Ł
_APP = rf"{_HOME}\Dipline\dipline.exe"
_SHARE = r"\\mock-server\wells"
_WAIT_S = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    [setup] = parser.parse_args().folder.resolve().glob("dipline-*-setup.exe")
    with tempfile.TemporaryDirectory(prefix="dipline-wine-") as scratch:
        wine.prepare(Path(scratch))
        _lay_out(Path(scratch))
        wine.run_to_end(setup, "/S", rf"/D={_HOME}\Dipline")
        for check in _CHECKS:
            started = time.monotonic()
            check()
            print(f"ok, {time.monotonic() - started:3.0f} s: {check.__doc__}", flush=True)
    print("The Windows commands work under Wine.")


def _lay_out(scratch: Path) -> None:
    """Make the user's folder, with logs in it, and work there. The share is also mapped to S:."""
    os.environ["DIPLINE_HOME"] = str(scratch / "home")
    subprocess.run([sys.executable, _HERE / "example_as_dlis.py", scratch], check=True, capture_output=True)
    home = _on_linux(_HOME)
    share = _on_linux(_SHARE)
    for folder in (home, share):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    drive = wine.prefix() / "dosdevices/s:"
    drive.unlink(missing_ok=True)
    drive.symlink_to(share)
    os.chdir(home)
    Path("logs").mkdir()
    for copy in ("logs/Łódź.dlis", "logs/B ▸ 2.DLIS", share / "Łódź.dlis"):
        shutil.copyfile(scratch / "example.dlis", copy)
    shutil.copyfile(scratch / "example.picks.csv", "true.csv")
    _write_table_from_linux()
    os.environ["DIPLINE_HOME"] = rf"{_HOME}\AppData"


def _write_table_from_linux() -> None:
    words = ["pick", "logs/Łódź.dlis", "-o", "linux.csv", "--device", "cpu"]
    subprocess.run([sys.executable, "-m", "dipline", *words], check=True, capture_output=True)


def _on_linux(path: str) -> Path:
    place = path.replace("C:", "drive_c").replace("\\\\", "dosdevices/unc/").replace("\\", "/")
    return wine.prefix() / place


def _wine(*words: str, status: int = 0) -> str:
    """All that a Windows command prints into a pipe, which must be UTF-8."""
    result = subprocess.run(
        ["wine", *words], input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=_WAIT_S, check=False
    )
    printed = result.stdout.decode()
    _require(result.returncode == status, f"{words} ends with {status}, not {result.returncode}:\n{printed}")
    _require("Traceback" not in printed and "Exception ignored" not in printed, f"{words} is quiet:\n{printed}")
    return printed


def _require(holds: object, claim: str) -> None:
    if not holds:
        raise SystemExit(f"Not true: {claim}")


def _require_in(text: str, printed: str) -> None:
    _require(text in printed, f"'{text}' is in:\n{printed}")


def _wait_for(condition: Callable[[], object], claim: str) -> None:
    deadline = time.monotonic() + _WAIT_S
    while not condition():
        _require(time.monotonic() < deadline, claim)
        time.sleep(0.05)


def _doctor() -> None:
    """doctor passes, with WebGPU and without DirectML"""
    printed = _wine(_APP, "doctor")
    for text in ("Self-test passed", "onnxruntime-ep-webgpu 0.", "Łukasz"):
        _require_in(text, printed)
    _require("Dml" not in printed and "directml" not in printed, "there is no DirectML")
    _require(Path("Dipline/dipline-files/onnxruntime_ep_webgpu/dxcompiler.dll").is_file(), "shaders can be compiled")


def _pipes() -> None:
    """pipes and files get any letter, as UTF-8"""
    _require_in("B ▸ 2.DLIS", _wine(_APP, "info", r"logs\B ▸ 2.DLIS"))
    _require_in("Łomża ▸.dlis", _wine(_APP, "info", "Łomża ▸.dlis", status=2))
    _wine("cmd", "/c", rf"{_APP} info logs\Łódź.dlis > info.txt 2>&1")
    _require_in("Łódź.dlis", Path("info.txt").read_text(encoding="utf-8"))


def _batch() -> None:
    """a wildcard picks a batch, which agrees with Linux and is not picked twice"""
    _require_in("2 picked", _wine(_APP, "pick", "logs/*.dlis", "-o", "tables"))
    _require_in("2 already done", _wine(_APP, "pick", r"logs\*.dlis", "-o", "tables"))
    _require_in("No file matches", _wine(_APP, "pick", r"logs\*.las", "-o", "tables", status=2))
    expected = _planes("linux.csv")
    for name in ("Łódź", "B ▸ 2"):
        planes = _planes(f"tables/{name}.predictions.csv")
        _require(len(planes) == len(expected) > 0, "there are as many picks as on Linux")
        _require(max(abs(a - b) for a, b in zip(planes, expected, strict=True)) < 0.01, "they are the same picks")
    _require_in("F1", _wine(_APP, "score", r"tables\Łódź.predictions.csv", "true.csv"))


def _planes(table: str) -> list[float]:
    with Path(table).open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    return [float(row[name]) for row in rows for name in ("depth_m", "apparent_dip_deg", "apparent_azimuth_deg")]


def _report() -> None:
    """a log on another drive gives a project, and that a report with its image"""
    _wine(_APP, "pick", r"S:\Łódź.dlis", "-o", "drive.dipline")
    printed = _wine(_APP, "report", "drive.dipline", "-o", "Łódź.pdf", "--include-proposed")
    _require("no image" not in printed, f"the log is found:\n{printed}")
    _require(b"/Subtype /Image" in Path("Łódź.pdf").read_bytes(), "the report has an image")


def _servers() -> None:
    """a project finds its log on a file server, unless it is a stranger's"""
    _run_script("file_server.py")


def _cancelled_parse() -> None:
    """a cancelled parse leaves nothing in the cache"""
    _run_script("cancelled_parse.py")


def _run_script(name: str) -> None:
    run_inside(["wine", _APP], (_HERE / "windows" / name).read_text(encoding="utf-8"))


def _exports() -> None:
    """a project is exported as CSV and as a workbook, which can be read again"""
    for name in ("Łódź.csv", "Łódź.xlsx"):
        _wine(_APP, "export", "dr*.dipline", "-o", name, "--include-proposed")
        _require(len(dipline.read_picks(name)) * 3 == len(_planes("linux.csv")), f"{name} has every pick")
    _require_in("F1", _wine(_APP, "score", "Łódź.xlsx", "true.csv"))


def _campaign() -> None:
    """a log is imported into a campaign, which gives a report from a template and an AGS file"""
    _wine(_APP, "pick", r"logs\Łódź.dlis", "--projects", "-o", "Złoże", "--oriented-to", "north", "--vertical")
    [project] = Path("Złoże").glob("*.dipline")
    _wine(_APP, "header", str(project), "--easting", "500m", "--northing", "900m", "--elevation", "40m")
    _wine(_APP, "describe", str(project), "--lists", "geotechnical")
    _wine(_APP, "report", "Złoże", "-o", "Złoże.pdf", "--template", "geotechnical", "--include-proposed")
    _require(b"/Subtype /Image" in Path("Złoże.pdf").read_bytes(), "the report has an image")
    _wine(_APP, "export", "Złoże", "-o", "Złoże.ags", "--include-proposed")
    _require(len(dipline.read_picks("Złoże.ags")) * 3 == len(_planes("linux.csv")), "the AGS file has every pick")


def _killed_batch() -> None:
    """a batch that is killed takes its children with it, and leaves no scratch file"""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["wine", _APP, "pick", "logs/*", "-o", "killed"], stdin=pipe, stdout=pipe, stderr=pipe
    ) as batch:
        _wait_for(lambda: Path("killed").is_dir() and _copies_running() >= 3, "the batch starts its children")
        batch.kill()
    _wait_for(lambda: _copies_running() == 0, "the children end")
    _require(not list(Path("killed").iterdir()), "they wrote nothing")


def _copies_running() -> int:
    """Wine's own list of tasks is empty, but Linux shows each under its Windows name."""
    listing = subprocess.check_output(["ps", "-ewwo", "args"], encoding="utf-8", errors="replace")
    return sum(line.startswith(_APP) for line in listing.splitlines())


def _windowed_launcher() -> None:
    """the launcher with no console runs a command, and serves as a child"""
    launcher = _APP.replace("dipline.exe", "dipline-window.exe")
    _wine(launcher, "simulate", "-o", "made.las", "--length", "1m")
    _require(Path("made.las").is_file(), "the log is written")
    run_inside(["wine", launcher], "import dipline; dipline.open_log('made.las')")


def _uninstall() -> None:
    """the uninstaller removes the program, and only that"""
    Path("Dipline/mine.dipline").touch()
    _wine(rf"{_HOME}\Dipline\uninstall-dipline.exe", "/S")
    _wait_for(lambda: [path.name for path in Path("Dipline").iterdir()] == ["mine.dipline"], "one file stays")


_CHECKS = (
    _doctor,
    _pipes,
    _batch,
    _report,
    _servers,
    _cancelled_parse,
    _exports,
    _campaign,
    _killed_batch,
    _windowed_launcher,
    _uninstall,
)

if __name__ == "__main__":
    main()
