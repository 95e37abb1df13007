"""Running Python inside a frozen app, through the pipe on which it serves as a child process."""

import pickle
import subprocess
from collections.abc import Sequence
from pathlib import Path

_PROGRAM = """
import traceback
try:
    exec(source, {})
    failure = ""
except BaseException:
    failure = traceback.format_exc()
"""
_IMPORT_ALL = """
import importlib, pkgutil, dipline
names = [module.name for module in pkgutil.walk_packages(dipline.__path__, "dipline.")]
assert "dipline.ui.window" in names, names
for name in names:
    try:
        if not name.endswith("__main__"):
            importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "onnx"):  # training is left out
            raise
"""
_LOAD_GPU_PLUGIN = """
import onnxruntime_ep_webgpu
from dipline.picker.providers import runtime
runtime().register_execution_provider_library("webgpu", onnxruntime_ep_webgpu.get_library_path())
providers = runtime().get_available_providers()
assert not {"DmlExecutionProvider", "CUDAExecutionProvider"} & set(providers), providers
"""


def run_inside(app: Sequence[str | Path], source: str) -> None:
    """Run `source` in the app that this command starts. An exception there stops this program, with its traceback."""
    expression = f"(names := {{'source': {source!r}}}, exec({_PROGRAM!r}, names), names['failure'])[-1]"
    pipe = subprocess.PIPE
    with subprocess.Popen([*app, "--child"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        pickle.dump(("builtins:eval", (expression,), False), process.stdin)
        process.stdin.flush()
        try:
            process.stdout.readline()  # the greeting
            _, failure = pickle.load(process.stdout)
        except EOFError:
            failure = "It crashed."
    if failure:
        raise SystemExit(f"This failed inside the frozen app:\n{source}\n{failure}")


def check_complete(app: Sequence[str | Path]) -> None:
    """Stop unless every module of Dipline imports in the app, and the WebGPU plugin loads."""
    run_inside(app, _IMPORT_ALL + _LOAD_GPU_PLUGIN)
