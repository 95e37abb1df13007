import runpy
from pathlib import Path

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "kill_while_editing.py"


def test_kills_while_editing_lose_nothing_confirmed(tmp_path):
    counts = runpy.run_path(str(BENCHMARK))["kill_repeatedly"](tmp_path, 5)
    assert counts["kills"] == 5
    assert set(counts) == {"kills", "confirmed steps", "inside a write"}
    assert [path.suffix for path in tmp_path.iterdir()] == [".dipline"]
