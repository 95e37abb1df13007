"""What every_feature.py times. To add a feature, add a line to FEATURES in in_window, in_commands or in_python.

This code also runs in the last release, so it imports Dipline only inside functions.
What is new, or fails there, shows as a dash.
"""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

CPU_CLOCK = "DIPLINE_BENCHMARK_CPU"


def now_s():
    """The time by the wall or, if that variable is set, the CPU time of this process and its ended children."""
    if CPU_CLOCK not in os.environ:
        return time.perf_counter()
    return time.process_time() + os.times().children_user + os.times().children_system


def own_now_s():
    """As `now_s`, without the children."""
    return time.process_time() if CPU_CLOCK in os.environ else time.perf_counter()


@dataclass(frozen=True)
class Feature:
    """`run` is timed, after `before`, which is not. It is for the input named by `only`, or for both.

    The time is the median of its `repeats`, and the stall the longest.
    """

    name: str
    run: Callable | str
    before: Callable | None = None
    only: str | None = None
    repeats: int = 1
    is_new: bool = False


def new(*features):
    """Features that the last release lacks, so that no time goes on trying them there."""
    return [replace(feature, is_new=True) for feature in features]
