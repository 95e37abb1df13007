"""The real WebGPU provider, on a GPU or on software Vulkan. `.ci/webgpu` sets the latter up."""

import os

import pytest

from dipline import read_picks
from dipline.cli import main
from dipline.picker.providers import ALLOW_SOFTWARE


@pytest.mark.skipif(os.environ.get(ALLOW_SOFTWARE) != "1", reason="it needs a Vulkan driver: run .ci/webgpu")
def test_a_whole_well_gets_the_cpus_picks(tmp_path, capsys):
    log = str(tmp_path / "well.las")
    assert main(["simulate", "-o", log, "--length", "8m", "--seed", "7", "--compact"]) == 0
    for device in ("cpu", "gpu"):
        assert main(["pick", log, "-o", str(tmp_path / f"{device}.csv"), "--device", device, "--threshold", "0.2"]) == 0
    assert "on WebGPU" in capsys.readouterr().err
    expected, picks = read_picks(tmp_path / "cpu.csv"), read_picks(tmp_path / "gpu.csv")
    assert len(expected) > 50
    assert picks.class_name.tolist() == expected.class_name.tolist()
    assert picks.depth_m == pytest.approx(expected.depth_m, abs=1e-5)
    assert picks.apparent_dip_deg == pytest.approx(expected.apparent_dip_deg, abs=1e-3)
    assert picks.apparent_azimuth_deg == pytest.approx(expected.apparent_azimuth_deg, abs=1e-2)
    assert picks.confidence == pytest.approx(expected.confidence, abs=1e-3)
