import numpy as np
import pytest

from dipline.picks import Picks, Status
from dipline.picks.classes import STANDARD_CLASSES, guess_group, names_on_image


def test_one_value_stands_for_every_row():
    picks = Picks.of([3, 1], class_name="fault", arcs=((0.0, 90.0), (100.0, 120.0)))
    assert picks.group.tolist() == ["fracture"] * 2
    assert picks.arcs.tolist() == [((0, 90), (100, 120))] * 2
    assert picks.id.tolist() == [0, 1] and picks.interpreted.all()


def test_a_column_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="note"):
        Picks.of([1, 2], note=["one"])


def test_rows_stay_whole_when_joined_sorted_and_changed():
    first = Picks.of([3, 1], note=["c", "a"], arcs=[((1.0, 2.0),), ((3.0, 4.0),)])
    joined = Picks.join([first, Picks.of(), Picks.of([2], note="b")]).by_depth()
    assert joined.note.tolist() == ["a", "b", "c"] and joined.arcs.tolist() == [((3, 4),), (), ((1, 2),)]
    assert first.changed(note="x").note.tolist() == ["x", "x"] and first.note.tolist() == ["c", "a"]


def test_the_interpretation_is_accepted_edited_and_manual():
    picks = Picks.of(np.arange(len(Status)), status=list(Status))
    assert [Status(status).label for status in picks[picks.interpreted].status] == ["accepted", "edited", "manual"]


def test_stating_angles_moves_only_the_unstated_ones():
    picks = Picks.of([1, 2], unstated_dip_deg=[10, np.nan], unstated_azimuth_deg=[20, np.nan], true_dip_deg=[np.nan, 5])
    stated = picks.stated_as("true")
    assert stated.true_dip_deg.tolist() == [10, 5] and stated.true_azimuth_deg[0] == 20
    assert not stated.has("unstated") and not stated.has("apparent")


@pytest.mark.parametrize(
    ("name", "group"),
    [
        *((standard.name, standard.group) for standard in STANDARD_CLASSES),
        ("Bed Boundary", "bedding"),
        ("Crossbedding", "bedding"),
        ("Open_Fracture", "fracture"),
        ("Bed-bound fracture", "fracture"),
        ("Drilling induced fracture", ""),
        ("Embedded clast", ""),
    ],
)
def test_groups_follow_from_class_names(name, group):
    assert guess_group(name) == group


def test_only_an_electrical_image_says_conductive():
    assert names_on_image(shows_conductivity=False)["conductive fracture"] == "dark fracture"
    assert names_on_image(shows_conductivity=True) == {}


@pytest.mark.parametrize("seed", range(5))
def test_replacing_rows_is_as_in_a_list(seed):
    random = np.random.default_rng(seed)

    def table(count):
        notes = random.choice(["", "open"], count).tolist()
        return Picks.of(random.integers(0, 2, count), note=notes, confidence=random.choice([0.5, 1], count))

    for _ in range(30):
        picks, fresh = table(5), table(random.integers(3))
        rows = slice(start := random.integers(5), start + random.integers(3))
        expected = list(map(repr, picks))
        expected[rows] = map(repr, fresh)
        assert list(map(repr, picks.replaced(rows, fresh))) == expected
        assert picks.has_id(fresh.id).tolist() == [pick.id in fresh.id for pick in picks]
