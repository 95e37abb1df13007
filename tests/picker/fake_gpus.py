"""Stand-ins for GPU providers. Like the real ones they run in the child process, which must be able to import this."""

import os
import signal
import time
from dataclasses import dataclass

import numpy as np

from dipline.picker.adapters import Adapter
from dipline.picker.providers import CPU, Provider

ACME = Adapter("Acme 3000")


@dataclass(frozen=True)
class FakeGpu(Provider):
    """The CPU under another name. After `good_batches` it shows its `fault`, and with None it does so as it starts."""

    label: str = "Fake"
    name: str = "FakeExecutionProvider"
    fault: str = ""
    good_batches: int | None = 0
    found: Adapter | None = ACME

    def adapter(self):
        if self.good_batches is None:
            FAULTS[self.fault]()
        return self.found

    def open(self, content, batch_axis, batch_size):
        return FakeSession(CPU.open(content, batch_axis, batch_size), self.fault, self.good_batches)


class FakeSession:
    def __init__(self, session, fault, good_batches):
        self.session, self.fault, self.good_batches = session, fault, good_batches
        self.get_inputs = session.get_inputs

    def run(self, names, inputs):
        outputs = self.session.run(names, inputs)
        self.good_batches -= 1
        if self.fault and self.good_batches < 0:
            FAULTS[self.fault](inputs["image"], *outputs)
        return outputs


def zeros(images, *outputs):
    for output in outputs:
        output[:] = 0


def zeros_for_one_tile(images, *outputs):
    for output in outputs:
        output[_with_gaps(images)[:1]] = 0


def not_numbers(images, curves, *others):
    curves[:] = np.nan


def steeper(images, curves, *others):
    curves[..., 1:] *= 1.05


def less_sure_except_on_the_test_tile(images, curves, probability, *others):
    probability[_with_gaps(images)] *= 0.6


def out_of_memory(*arrays):
    raise RuntimeError("out of memory")


def crash(*arrays):
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def hang(*arrays):
    time.sleep(600)


def slow(*arrays):
    time.sleep(0.05)


def _with_gaps(images):
    """The test tile has none."""
    return np.flatnonzero(images[:, 1].min((1, 2)) == 0)


FAULTS = globals()
