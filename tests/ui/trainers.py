"""A stand-in for training, which runs in a child process as the real one does."""

import textwrap

from dipline.ui.commands import train


def use_trainer(monkeypatch, folder, body):
    """`body` is the code of a function of `words` and `progress`."""
    (folder / "trainer.py").write_text(f"import time\ndef train(words, progress):\n{textwrap.indent(body, '    ')}")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setattr(train, "_TRAINER", "trainer:train")
