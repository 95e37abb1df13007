"""The commands, each from launch to exit. What one writes goes in the folder `out`, which is emptied before it."""

import shutil
import statistics
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from features import Feature, new, now_s

_UNTIL_START_PAGE = """
import os
from dipline.cli import main
from dipline.ui.window import MainWindow
MainWindow.{} = lambda self: os._exit(0)
main([])
"""


def _launch(until):
    """Start the window, and end it where it would call this method."""
    return lambda: _run("-c", _UNTIL_START_PAGE.format(until))


FEATURES = [
    Feature("start, to the start page", _launch(until="preload"), only="small", repeats=3),
    Feature("start, until all is loaded", _launch(until="equip"), only="small", repeats=3),
    Feature("--help", "--help", only="small", repeats=3),
    Feature("doctor", "doctor", only="small"),
    Feature("simulate 20 m", "simulate -o out/well.las --length 20m", only="small"),
    Feature("info, of a cached log", "info well.las"),
    Feature("pick", "pick well.las -o out/picks.csv"),
    Feature("score a table", "score truth.csv truth.csv"),
    Feature("score a project", "score well.dipline truth.csv"),
    Feature("gate", "gate gate.toml", only="small"),
    Feature("export CSV", "export well.dipline -o out/picks.csv --include-proposed"),
    Feature("export xlsx", "export well.dipline -o out/picks.xlsx --include-proposed"),
    Feature("export LAS", "export well.dipline -o out/picks.las --layout las"),
    Feature("report", "report well.dipline -o out/report.pdf"),
    *new(
        Feature("pick breakouts", "pick well.las --breakouts -o out/breakouts.csv"),
        Feature("export the image as DLIS", "export well.dipline --image IMG -o out/image.dlis"),
        Feature("export the image as PNG", "export well.dipline --image IMG -o out/image.png"),
        Feature("export the image as LAS", "export well.dipline --image IMG -o out/image.las"),
        Feature("remove stripes", "export well.dipline --image IMG --process remove-stripes -o out/image.dlis"),
        Feature("geotechnical report", "report well.dipline -o out/report.pdf --template geotechnical"),
        Feature("reservoir report", "report well.dipline -o out/report.pdf --template reservoir", only="small"),
        Feature("export AGS", "export well.dipline -o out/picks.ags --layout ags4", only="large"),
        Feature("export Dips", "export well.dipline -o out/picks.xlsx --layout dips", only="large"),
        Feature("export Leapfrog", "export well.dipline -o out/picks.csv --layout leapfrog", only="large"),
        Feature("export intervals", "export well.dipline -o out/intervals.csv --intervals 1m", only="large"),
        Feature("campaign: import", "pick logs --projects -o out/campaign", only="small"),
        Feature("campaign: scores", "score campaign", only="large"),
        Feature("campaign: export CSV", "export campaign -o out/picks.csv", only="large"),
        Feature("campaign: export AGS", "export campaign -o out/picks.ags --layout ags4", only="large"),
        Feature("campaign: export Dips", "export campaign -o out/picks.xlsx --layout dips", only="large"),
        Feature("campaign: export intervals", "export campaign -o out/intervals.csv --intervals 1m", only="large"),
        Feature("campaign: report", "report campaign -o out/report.pdf", only="small"),
    ),
]


def _run(*arguments):
    done = subprocess.run([sys.executable, "-E", *arguments], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError((done.stderr or done.stdout).strip().splitlines()[-1])


def _measure(feature):
    times_s = []
    for _ in range(feature.repeats):
        shutil.rmtree("out", ignore_errors=True)
        Path("out").mkdir()
        start = now_s()
        if callable(feature.run):
            feature.run()
        else:
            _run("-m", "dipline", *feature.run.split())
        times_s.append(now_s() - start)
    return {"seconds": statistics.median(times_s)}


@contextmanager
def measuring():
    yield _measure
