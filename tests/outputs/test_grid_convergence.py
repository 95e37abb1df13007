"""The angle between true north and a grid's, from the header to the exported positions."""

import csv

import numpy as np
import pytest

import dipline
from dipline.campaign.shared import SharedSettings
from dipline.campaign.shared_file import read_shared, write_shared
from dipline.cli import main
from dipline.well_header import WellHeader


def test_exported_positions_wait_for_the_convergence(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "survey.csv").write_text("MD (m),INC,AZIM_TN\n0,5,93\n2000,5,93\n")
    log = str(dipline.resources.EXAMPLE_LOG)
    assert main(["pick", log, "--survey", "survey.csv", "--to", "1501m", "-o", "a.dipline"]) == 0
    dipline.set_header("a.dipline", easting_m=1000, northing_m=2000, elevation_m=0, grid="UTM 32N")

    def first_row():
        assert main(["export", "a.dipline", "--include-proposed", "-o", "a.csv"]) == 0
        return next(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))

    assert not first_row().get("easting_m") and "grid convergence" in capsys.readouterr().err
    assert main(["header", "a.dipline", "--convergence", "3"]) == 0
    row = first_row()
    out_m = float(row["depth_m"]) * np.sin(np.radians(5))
    assert (float(row["easting_m"]), float(row["northing_m"])) == pytest.approx((1000 + out_m, 2000), abs=0.01)


def test_a_campaign_shares_a_convergence_of_nought(tmp_path):
    write_shared(tmp_path, SharedSettings(header=WellHeader(grid="site", convergence_deg=0.0)))
    assert read_shared(tmp_path).header.convergence_deg == 0
