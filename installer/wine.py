"""A Windows Python under Wine, so that the Windows installer can be built and tried on Linux."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

TOOLS = ("wine", "micromamba", "ld", "objdump")
PYTHON_VERSION = "3.11"
# What tells uv to choose wheels for that Python.
UV_TARGET = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION, "--only-binary=:all:")
_SETTINGS = {
    "WINEDEBUG": "-all",
    # No offers to download Mono or Gecko, no entries in the desktop's menus, no debugger, and Microsoft's C runtime.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
    # Wine reads the names of files in the locale's encoding.
    "LC_ALL": "C.UTF-8",
}


def prefix() -> Path:
    """The folder that holds Wine's drive C: and its registry."""
    return Path(os.environ["WINEPREFIX"])


def prepare(scratch: Path) -> None:
    """Set up a Windows 10 for this process's Wine commands: in WINEPREFIX if that is set, or else in `scratch`."""
    chosen = Path(os.environ.get("WINEPREFIX") or scratch / "wine")
    os.environ.update(_SETTINGS, WINEPREFIX=str(chosen.resolve()))
    system = prefix() / "drive_c/windows/system32"
    if (system / "icuuc.dll").exists():  # the last thing to be added
        return
    subprocess.run(["wine", "winecfg", "-v", "win10"], check=True)
    with tempfile.TemporaryDirectory() as downloads:
        fetched = Path(downloads, "icu")
        _fetch("icu", fetched)
        # Wine's own C runtime lacks functions of complex numbers that NumPy calls.
        for library in [fetched / "ucrtbase.dll", *fetched.glob("Library/bin/icu[ud][ct][0-9]*.dll")]:
            (system / library.name).unlink(missing_ok=True)
            shutil.copyfile(library, system / library.name)
        # Wine 8 lacks two libraries of Windows 10: one that Rust takes random numbers from, and one that Qt needs.
        _link_forwarder(system / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
        _link_forwarder(system / "icuuc.dll", _icu_converters(next(fetched.glob("Library/bin/icuuc[0-9]*.dll"))))


def _icu_converters(library: Path) -> dict[str, str]:
    """Where to find each function that converts text. Windows' `ucnv_open` is `ucnv_open_78` in icuuc78.dll."""
    number = library.stem.removeprefix("icuuc")
    listing = subprocess.check_output(["objdump", "--private-headers", library], text=True)
    names = re.findall(rf"\s(ucnv_\w+|UCNV_\w+)_{number}$", listing, re.MULTILINE)
    return {name: f"{library.stem}.{name}_{number}" for name in names}


def _link_forwarder(library: Path, targets: dict[str, str]) -> None:
    """Make a DLL with no code, each of whose functions is another DLL's."""
    definition = library.with_suffix(".def")
    definition.write_text("EXPORTS\n" + "".join(f"{name} = {target}\n" for name, target in targets.items()))
    subprocess.run(["ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, definition], check=True)


def windows_path(path: Path) -> str:
    """How a Windows program names a Linux path."""
    return "Z:" + str(path.absolute()).replace("/", "\\")


def run_to_end(program: Path, *words: str) -> None:
    """Run a Windows program and show its output, or stop if it fails."""
    # Python under Wine cannot start with a Linux file for its output, so it gets a pipe.
    result = subprocess.run(["wine", program, *words], input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(result.stdout.decode(errors="replace"), end="", flush=True)
    if result.returncode:
        raise SystemExit(f"This failed with status {result.returncode}: {program} {' '.join(words)}")


def install_python(home: Path) -> Path:
    """Put conda-forge's Python for Windows in the new folder `home`, with no packages. Returns its python.exe."""
    _fetch(f"python={PYTHON_VERSION}", home)
    _gather_licences(home)
    # micromamba puts pip where a Linux Python would look, and Wine would confuse that folder with Lib.
    shutil.rmtree(home / "lib")
    # The C runtime is part of Windows 10, and is not to be bundled.
    for library in [*home.rglob("api-ms-win-*.dll"), *home.rglob("ucrtbase.dll")]:
        library.unlink()
    return home / "python.exe"


def _fetch(package: str, folder: Path) -> None:
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge", package]
    command = ["micromamba", "create", "--yes", "--quiet", "--always-copy", "--prefix", folder.resolve(), *source]
    subprocess.run(command, check=True, env={**os.environ, "CONDA_OVERRIDE_WIN": "10"})


def _gather_licences(home: Path) -> None:
    """Write LICENSE.txt, which in python.org's Python also covers the libraries that come with it."""
    parts = []
    for record in sorted(home.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        for text in sorted(Path(package["extracted_package_dir"], "info", "licenses").rglob("*")):
            if package["subdir"] == "win-64" and text.is_file() and text.suffix.lower() not in (".rtf", ".docx"):
                parts.append(f"== {package['name']} {package['version']}\n\n".encode() + text.read_bytes())
    (home / "LICENSE.txt").write_bytes(b"\n\n".join(parts))
