import numpy as np

from dipline.cli import main
from dipline.picks import Picks, Status
from dipline.scoring import Counts, Tolerance, score


def test_a_pick_on_a_thinned_bed_counts_for_nothing():
    reference = Picks.of([1.0, 1.02, 2.0, 3.0], status=[Status.MANUAL, Status.THINNED, Status.THINNED, Status.REJECTED])
    assert score(Picks.of([1.0, 1.02, 2.0, 3.0]), reference, Tolerance(0.05)).rules[0].counts == Counts(1, 1, 0)


def test_a_thinned_bed_that_lies_nearer_to_a_pick_does_not_make_its_partner_false():
    """The bed at 1.04 m was accepted and dragged to 1.00 m. The one at 0.98 m was thinned out."""
    reference = Picks.of([0.98, 1.0], status=[Status.THINNED, Status.EDITED])
    assert score(Picks.of([0.98, 1.04]), reference, Tolerance(0.05)).rules[0].counts == Counts(1, 0, 0)


def test_apparent_azimuths_from_different_zeros_are_pointed_out():
    picks = Picks.of(
        np.arange(20.0), apparent_dip_deg=40, apparent_azimuth_deg=90, true_dip_deg=40, true_azimuth_deg=90
    )
    assert any("`angles='true'`" in note for note in score(picks, picks.changed(apparent_azimuth_deg=130)).notes)
    assert not any("`angles='true'`" in note for note in score(picks, picks).notes)


def test_a_name_that_the_system_refuses_is_bad_input(capsys):
    assert main(["simulate", "-o", "x" * 5000 + ".las"]) == 2
    assert "too long" in capsys.readouterr().err
