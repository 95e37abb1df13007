import numpy as np
import pytest

from dipline.suggestions.forest import grow_forest
from dipline.suggestions.learning import NOT_JUDGED, REJECT, could_pass, learn
from dipline.suggestions.likeness import likeness


def plain(count):
    return np.full(count, "bedding", object)


def habit(evidence):
    return np.select([evidence[:, 0] < 0.3, evidence[:, 3] > 0.5], [REJECT, "lamina"], "bedding").astype(object)


def test_a_rule_among_idle_columns_is_learned_and_its_validation_is_honest():
    evidence = np.random.default_rng(0).random((600, 12))
    habits = learn(evidence[:80], habit(evidence[:80]), plain(80))
    suggested, shares = habits.suggest(evidence[80:], plain(520))
    share_right = np.mean(suggested == habit(evidence[80:]))
    assert habits.validation.passed
    assert share_right > 0.9
    assert habits.validation.right / 80 == pytest.approx(share_right, abs=0.07)
    assert habits.validation.plain_right == np.sum(habit(evidence[:80]) == "bedding")
    assert shares[suggested == habit(evidence[80:])].mean() > shares[suggested != habit(evidence[80:])].mean()


def test_no_tree_is_tested_on_what_it_saw():
    random = np.random.default_rng(1)
    evidence, labels = random.random((100, 5)), random.integers(2, size=100)
    forest = grow_forest(evidence, labels)
    assert np.mean(forest.votes(evidence).argmax(1) == labels) > 0.9
    assert np.mean(forest.unseen_votes(evidence).argmax(1) == labels) < 0.65


@pytest.mark.parametrize("choices", [["bedding", REJECT], ["bedding", REJECT, "vein", "joint"], [REJECT, "vein"]])
def test_random_verdicts_never_pass(choices):
    random = np.random.default_rng(2)
    for count in (20, 30, 50, 120):
        verdicts = random.choice(np.array(choices, object), count)
        assert not learn(random.random((count, 12)), verdicts, plain(count)).validation.passed


def test_agreeing_with_the_model_leaves_nothing_to_learn():
    assert not could_pass(plain(500), plain(500))


def test_rejecting_the_odd_proposal_on_accepted_pages_is_no_habit_of_rejecting():
    random = np.random.default_rng(3)
    for share in (0.1, 0.5):
        verdicts = np.where(random.random(300) < share, REJECT, NOT_JUDGED).astype(object)
        assert not learn(random.random((300, 12)), verdicts, plain(300)).validation.passed


def test_bulk_accepts_teach_no_verdict():
    evidence = np.random.default_rng(4).random((400, 6))
    verdicts = np.where(evidence[:, 0] < 0.2, "vein", NOT_JUDGED).astype(object)
    habits = learn(evidence[:200], verdicts[:200], plain(200))
    suggested, _ = habits.suggest(evidence[200:], plain(200))
    assert habits.validation.passed
    assert habits.validation.right <= np.sum(verdicts[:200] == "vein")
    assert set(suggested) == {"vein", NOT_JUDGED}
    assert np.mean(suggested == verdicts[200:]) > 0.95


def test_evidence_that_never_varies_does_no_harm():
    verdicts = np.array(["vein"] * 27 + [REJECT] * 3, object)
    assert set(learn(np.zeros((30, 4)), verdicts, plain(30)).suggest(np.zeros((2, 4)), plain(2))[0]) == {"vein"}
    assert likeness(np.zeros((2, 4)), np.zeros(4)).tolist() == [1, 1]


def test_likeness_does_not_depend_on_units():
    evidence = np.random.default_rng(5).random((50, 3))
    scale = np.array([1, 1000, 0.001])
    assert likeness(evidence * scale, evidence[7] * scale) == pytest.approx(likeness(evidence, evidence[7]))
    assert likeness(evidence, evidence[7]).argmax() == 7
