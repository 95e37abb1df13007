"""Among crowded beds, where picks compete for partners, the live and the full score excuse as many as can be."""

from dataclasses import replace

import numpy as np
from evaluation.brute_force import Plane, tally
from evaluation.random_projects import RULE, as_table

from dipline.evaluation import Comparison, ScoredPicks
from dipline.evaluation.comparison import CountedPicks
from dipline.evaluation.live import Scorer
from dipline.geometry.intervals import EVERYWHERE
from dipline.image_log import LogOptions
from dipline.picks import Status
from dipline.scoring import Counts, count


def crowded_planes(random, number):
    depths_m = np.sort(random.integers(0, 20, number)) / 100
    return [Plane(depth_m, random.uniform(28, 33), 90.0) for depth_m in depths_m.tolist()]


def table_of(planes):
    return as_table(planes, LogOptions(oriented_to="high-side")).changed(id=np.arange(len(planes)))


def test_thinning_beds_one_by_one_gives_the_brute_force_counts():
    random, scorer = np.random.default_rng(0), Scorer()
    for _ in range(40):
        candidates, beds = crowded_planes(random, 5), crowded_planes(random, 5)
        for row in random.permutation(len(beds)):
            beds[row] = beds[row]._replace(status=Status.THINNED)
            table = table_of(beds)
            truth = CountedPicks(table, table.interpreted)
            thinned = replace(truth, counted=~truth.counted)
            every = CountedPicks.whole(table_of(candidates))
            scored = ScoredPicks(Comparison.BLIND, every, truth, thinned, EVERYWHERE, EVERYWHERE)
            expected = Counts(*tally(candidates, beds, lambda depth_m: True).counts)
            assert count(scored.unexcused(RULE), truth.planes, RULE) == expected
            live = scorer.score(scored, RULE)
            assert live.counts[RULE] == expected
            assert live.candidates.planes.id.tolist() == scored.unexcused(RULE).id.tolist()
