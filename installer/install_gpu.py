"""Install this copy of Dipline into the Python environment that runs this script, with CUDA or DirectML.

A plain install already reaches most GPUs, through WebGPU. These are the alternatives.
The builds of onnxruntime share one import name and overwrite each other's files, and pip cannot be told to
prefer one. So all are removed, and then one is installed.
"""

import argparse
import subprocess
import sys
from importlib import invalidate_caches
from importlib.metadata import packages_distributions
from pathlib import Path

_BUILDS = {"cuda": "onnxruntime-gpu[cuda,cudnn]", "directml": "onnxruntime-directml"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpu", choices=_BUILDS, help="cuda for NVIDIA; directml for any GPU on Windows")
    build = _BUILDS[parser.parse_args().gpu]
    # Nothing is changed if the build does not exist for this system.
    _pip("install", "--quiet", "--dry-run", "--no-deps", build)
    _pip("install", str(Path(__file__).resolve().parents[1]))
    _pip("uninstall", "--yes", *_runtimes())
    _pip("install", build)
    print(f"Dipline now uses {' and '.join(_runtimes())}. `dipline doctor` says whether the GPU works.")


def _runtimes() -> list[str]:
    invalidate_caches()
    return sorted(set(packages_distributions()["onnxruntime"]))


def _pip(*words: str) -> None:
    if subprocess.run([sys.executable, "-m", "pip", *words], check=False).returncode:
        raise SystemExit(f"`pip {' '.join(words)}` failed. Mend the cause above, and run this again.")


if __name__ == "__main__":
    main()
