"""Every feature's time through the window, the commands and Python, beside the last release, worst first.

    python benchmarks/every_feature.py [WORD ...] [--full] [--folder DIR]

A WORD keeps the features whose way, input or name holds it, as in `window large png,svg`. All inputs are synthetic.
The features are listed in benchmarks/features. The window uses the display if there is one, and is offscreen if not.
A row's rank is the greatest of: its stall over 100 ms, its time over the last release's, and its time over 10 s.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import last_release
from features import CPU_CLOCK
from features.inputs import FULL, LARGE, SMALL, Inputs

WAYS = {"window": "features.in_window", "command": "features.in_commands", "python": "features.in_python"}
_LONGEST_STALL_S = 0.1
_LONGEST_WAIT_S = 10
_NOISE_S = 0.03  # added to both times, so that a few milliseconds make no large ratio
_FIGURES = "figures "


def wanted_features(way, inputs, words):
    def is_wanted(feature):
        title = f"{way} {inputs.size.name} {feature.name}".lower()
        has_words = all(any(choice in title for choice in word.split(",")) for word in words)
        return has_words and feature.only in (None, inputs.size.name)

    return list(filter(is_wanted, import_module(WAYS[way]).FEATURES))


def measure_here(way, inputs, words):
    """Print a line of figures for each feature, as the Dipline that this Python imports has it."""
    features = wanted_features(way, inputs, words)
    if version("dipline") == last_release.VERSION:
        features = [feature for feature in features if not feature.is_new]
    inputs.prepare()
    with import_module(WAYS[way]).measuring() as measure:
        for feature in features:
            try:
                figures = measure(feature)
            except Exception as error:
                figures = {"problem": f"{type(error).__name__}: {error}"}
            print(_FIGURES + json.dumps([feature.name, figures]), flush=True)


def measure_in(python, way, inputs, folder):
    """The figures of each feature by name, from a process that works in `folder`."""
    command = [*python, str(Path(__file__).resolve()), *sys.argv[1:], "--folder", str(inputs.folder)]
    environment = os.environ | {"DIPLINE_HOME": str(folder / "home")}
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
        environment["QT_QPA_PLATFORM"] = "offscreen"
    command += ["--measure", way, inputs.size.name]
    lines = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return dict(json.loads(line.removeprefix(_FIGURES)) for line in lines if line.startswith(_FIGURES))


def rank(now, before):
    """How bad a row is, where 1 is just tolerable, and why."""
    if "seconds" not in now:
        return float("inf"), now.get("problem", "its process ended early")[:100]
    reasons = {"stalls": now.get("stall_s", 0) / _LONGEST_STALL_S, "long": now["seconds"] / _LONGEST_WAIT_S}
    if "seconds" in before:
        reasons["slower"] = (now["seconds"] + _NOISE_S) / (before["seconds"] + _NOISE_S)
    worst = max(reasons, key=reasons.get)
    return reasons[worst], f"{worst}, {reasons[worst]:.1f} ×" if reasons[worst] > 1 else ""


def print_table(rows):
    def milliseconds(figures, name):
        return f"{1000 * figures[name]:9,.0f}" if name in figures else f"{'-':>9}"

    width = max(len(name) for _, _, name, _, _ in rows)
    print(f"{'':{width + 15}}{'time, ms':>18}{'longest stall, ms':>18}")
    print(f"{'way':8}{'input':7}{'feature':{width}}" + f"{'now':>9}{last_release.VERSION:>9}" * 2)
    for way, size, name, now, before in sorted(rows, key=lambda row: -rank(*row[3:])[0]):
        cells = [milliseconds(figures, figure) for figure in ("seconds", "stall_s") for figures in (now, before)]
        print(f"{way:8}{size:7}{name:{width}}{''.join(cells)}  {rank(now, before)[1]}".rstrip())


def compare(every_inputs, words, alone):
    pythons = [[sys.executable]] if alone else [[sys.executable], last_release.python()]
    rows = []
    for inputs in every_inputs:
        wanted = {way: features for way in WAYS if (features := wanted_features(way, inputs, words))}
        if not wanted:
            continue
        with tempfile.TemporaryDirectory(dir=inputs.folder) as scratch:
            work_folders = {Path(scratch, str(index)): python for index, python in enumerate(pythons)}
            for folder in work_folders:
                inputs.lay_out(folder)
            for way, features in wanted.items():
                print(f"{way}, {inputs.size.name}: {len(features)} features", file=sys.stderr)
                found = [measure_in(python, way, inputs, folder) for folder, python in work_folders.items()]
                now, before = found[0], {} if alone else found[1]
                for name in (feature.name for feature in features):
                    rows.append((way, inputs.size.name, name, now.get(name, {}), before.get(name, {})))
    if not rows:
        sys.exit("No feature has all those words.")
    print("Synthetic wells.", *(inputs.size.summary for inputs in every_inputs), end="\n\n")
    print_table(rows)
    return all("seconds" in now for *_, now, _ in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", type=str.lower, metavar="WORD")
    parser.add_argument("--full", action="store_true", help="a full log as the large input; it needs 15 GB of disk")
    parser.add_argument("--folder", type=Path, help="keep the generated files here, and reuse those already there")
    parser.add_argument("--alone", action="store_true", help="without the last release")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a machine that has other work")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    # The last release is compiled as it is installed. Without this, only the clone would be compiled at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if arguments.cpu:
        os.environ[CPU_CLOCK] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        by_name = {size.name: Inputs(folder, size) for size in (SMALL, FULL if arguments.full else LARGE)}
        if arguments.measure:
            way, size_name = arguments.measure
            measure_here(way, by_name[size_name], arguments.words)
        elif not compare(list(by_name.values()), arguments.words, arguments.alone):
            sys.exit("A feature could not be timed.")


if __name__ == "__main__":
    main()
