"""The option that gives processing steps, and their list for `--help`."""

import argparse
import textwrap
from collections.abc import Sequence

from dipline.processing.step import Step


def add_step_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    """`--step` is the distance between rows, so the steps of processing go by `--process`."""
    text = f"{purpose}, as in remove-stripes:window=5m; may be repeated; `dipline process --help` lists them"
    parser.add_argument("--process", action="append", default=[], metavar="STEP", help=text)


def parsed_steps(texts: Sequence[str]) -> tuple[Step, ...]:
    """The steps in some texts. Their libraries are loaded only if there are any."""
    if not texts:
        return ()
    from dipline.processing.step_text import as_steps

    return as_steps(texts)


def steps_help() -> str:
    """Every step with its keys. Keys that several steps share are described once."""
    from dipline.processing.registry import STEPS
    from dipline.processing.step_text import parameter_text

    lines, described = ["steps, as NAME or NAME:KEY=VALUE,KEY=VALUE; a length carries its unit:"], []
    for step in STEPS.values():
        lines += textwrap.wrap(f"{step.name}: {step.summary()}", 110, initial_indent="  ", subsequent_indent="    ")
        if repeated := [each.key for each in step.parameters() if each in described]:
            lines.append(f"      {', '.join(repeated)}: as above")
        for each in step.parameters():
            if each in described:
                continue
            described.append(each)
            remarks = [" or ".join(each.choices)] if each.choices else []
            if each.required:
                remarks.append("needed")
            elif each.default not in (None, False):
                remarks.append(f"default {parameter_text(each, each.default)}")
            lines.append(f"      {each.key:<16}{each.help}" + (f" ({'; '.join(remarks)})" if remarks else ""))
    return "\n".join(lines)
