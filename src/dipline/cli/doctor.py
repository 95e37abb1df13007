"""`dipline doctor`: versions, plugins, GPUs, and a short self-test."""

import argparse
import platform
import tempfile
from contextlib import closing
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.files import user_folder
from dipline.formats.logs import load_image, scan_log
from dipline.formats.tables import read_picks, write_picks
from dipline.image_log import LogOptions
from dipline.option_names import for_command_line, option
from dipline.picker import Model, load_model, pick
from dipline.picker.providers import runtime
from dipline.picker.speeds import GpuTrial
from dipline.picks.placing import traces_of
from dipline.plugins.listing import describe_plugins
from dipline.plugins.registry import plugin_folder
from dipline.project import read_project
from dipline.session.opening import start_project
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well import PlacedProject

_LIBRARIES = (
    "numpy",
    "scipy",
    "PySide6-Essentials",
    "pyqtgraph",
    "dlisio",
    "pillow",
    "tifffile",
    "python-calamine",
    "openpyxl",
)
_OPTIONAL = ("onnxruntime-ep-webgpu", "torch", "pandas")
_RUNTIMES = ("onnxruntime", "onnxruntime-gpu", "onnxruntime-directml")
_WELL = LogOptions(top_m=100.0, step_m=0.005, diameter_m=0.2, investigation_m=0.0, high_is="bright")
# Depth, dip and azimuth of the lines that the self-test draws, and how near each must be found.
_PLANES = np.array([[100.6, 35, 40], [101.4, 50, 130], [102.2, 25, 220]])
_WITHIN = (0.02, 3, 10)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(arguments: argparse.Namespace) -> int:
    print(f"Dipline {version('dipline')}, Python {platform.python_version()}, {platform.platform()}")
    _section("Libraries", [f"{name} {_version(name) or 'is not installed'}" for name in _LIBRARIES + _OPTIONAL])
    folders = [f"{purpose}: {user_folder(purpose)}" for purpose in ("cache", "settings", "logs", "projects")]
    _section("Folders", [*folders, f"plugins: {plugin_folder()}"])
    _section("Plugins", describe_plugins(window=False))
    try:
        cpu_model = load_model(device="cpu")
        _section("Picking", _describe_runtime(cpu_model))
        _section("GPUs", _describe_gpus(cpu_model.devices.try_gpus()))
        model = load_model()
        model.devices.wait()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _self_test(Path(folder), model)
    except Exception as error:  # whatever is wrong is this command's result
        cause = str(error) if isinstance(error, DiplineError) else f"{type(error).__name__}: {error}"
        print(f"\nSelf-test FAILED: {cause}")
        return 1
    print(f"\nSelf-test passed: {len(_PLANES)} synthetic planes were read, picked, saved, exported and read back.")
    print(f"They were picked on {model.device}, which {for_command_line(option('device', 'auto'))} takes here.")
    return 0


def _section(title: str, lines: list[str]) -> None:
    print(f"\n{title}")
    for line in lines:
        print(f"  {''.join(filter(str.isprintable, line))}", flush=True)


def _version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None


def _describe_runtime(model: Model) -> list[str]:
    installed = [name for name in _RUNTIMES if _version(name)]
    lines = [f"{' and '.join(installed) or 'onnxruntime'} {runtime().__version__}"]
    if len(installed) > 1:
        lines.append("These overwrite each other's files. Remove them all, and install one.")
    # The Azure provider calls remote models. It is never used.
    providers = [name for name in runtime().get_available_providers() if not name.startswith("Azure")]
    return [*lines, f"providers: {', '.join(providers)}", f"model: {model.name} {model.version}"]


def _describe_gpus(trials: dict[str, GpuTrial]) -> list[str]:
    lines = []
    for provider, trial in trials.items():
        if trial.problem:
            lines.append(f"{provider} cannot be used: {trial.problem}.")
        else:
            ratio = trial.gpu_tiles_per_s / trial.cpu_tiles_per_s
            speed = f"{trial.gpu_tiles_per_s:.1f} tiles/s, {ratio:.2f} times the CPU's {trial.cpu_tiles_per_s:.1f}"
            lines.append(f"{provider}: {trial.adapter}, which runs the network at {speed}")
    return lines or ["none found"]


def _self_test(folder: Path, model: Model) -> None:
    np.save(folder / "wall.npy", _wall())
    file = scan_log(folder / "wall.npy")
    found = pick(load_image(file.image(None), _WELL), model)
    with closing(start_project(file, _WELL)) as document:
        review = Review(Session(document))
        for trace in traces_of(found):
            review.add(trace)
    write_picks(PlacedProject(read_project(document.path)).interpreted, folder / "picks.csv")
    picks = read_picks(folder / "picks.csv")
    planes = np.column_stack([picks.depth_m, *picks.angles("apparent")])
    if planes.shape != _PLANES.shape or (np.abs(planes - _PLANES) > _WITHIN).any():
        raise DiplineError(f"Planes at {_PLANES.tolist()} came out as {planes.round(2).tolist()}.")


def _wall() -> np.ndarray:
    depth_m, azimuth_deg = 100 + 0.005 * np.arange(600)[:, None], (np.arange(128) + 0.5) * 360 / 128
    values = np.random.default_rng(0).normal(100, 4, (600, 128))
    for centre_m, dip_deg, down_dip_deg in _PLANES:
        trace_m = centre_m + 0.1 * np.tan(np.radians(dip_deg)) * np.cos(np.radians(azimuth_deg - down_dip_deg))
        values -= 60 * np.exp(-(((depth_m - trace_m) / 0.009) ** 2))
    return values
