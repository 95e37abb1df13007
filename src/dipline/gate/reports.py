"""A verdict as text, JSON and JUnit XML."""

from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from dipline.gate.judging import Check, Result, Verdict, figure, total
from dipline.picker import Model
from dipline.scoring import Metrics
from dipline.scoring.text import cell, count_cells
from dipline.text_table import aligned

_ASSISTED = "Assisted: these picks were made with a model's proposals on screen, so the score flatters that model."
_TITLES = ["GateWell", "TP", "FP", "FN", "Precision", "Recall", "F1", "Chance", "F1, 95 %", "Lift"]


def as_text(verdict: Verdict) -> str:
    gate, results = verdict.gate, verdict.results
    heading = [f"Model: {_title(verdict.model)}"]
    if verdict.old_model is not None:
        heading.append(f"Against: {_title(verdict.old_model)}; F1 may fall by {gate.margin:g}")
    heading.append(f"Hit rule: {gate.tolerance.label}" + " (signed)" * (gate.agreement is not None))
    heading += gate.agreement.describe() if gate.agreement else []
    paragraphs = ["\n".join(heading), _table(verdict, 0)]
    for place, rule in enumerate(gate.rules[1:], 1):
        paragraphs.append(f"Under {rule.label}, signed earlier and not judged:\n{_table(verdict, place)}")
    if any(result.well.kind == "assisted" for result in results):
        paragraphs.append(_ASSISTED)
    failures = [f"{_name(each)}: {_outcome(check)}" for each in results for check in each.checks if not check.passed]
    passed = sum(result.passed for result in results)
    closing = f"{'PASSED' if verdict.passed else 'FAILED'}: {passed} of {len(results)} wells meet the requirements."
    return "\n\n".join([*paragraphs, "\n".join([*failures, closing])])


def as_dict(verdict: Verdict) -> dict[str, Any]:
    gate, old_model = verdict.gate, verdict.old_model
    return {
        "passed": verdict.passed,
        "model": _model_dict(verdict.model),
        "against": None if old_model is None else _model_dict(old_model) | {"margin": gate.margin},
        "tolerance": vars(gate.tolerance),
        "agreement": gate.agreement and [entry.as_dict() for entry in gate.agreement.entries],
        "wells": [_well_dict(result) for result in verdict.results],
        "totals": [
            {"comparison": kind, "wells": len(results)}
            | _scores_dict(
                [_total(results, place) for place in range(len(gate.rules))],
                _old_total(results, 0),
            )
            for kind, results in _by_kind(verdict).items()
        ],
    }


def as_junit(verdict: Verdict) -> bytes:
    """A suite for each well and a case for each check."""
    root = ElementTree.Element("testsuites", name="dipline gate")
    root.attrib |= _tallies([check for result in verdict.results for check in result.checks])
    said = {"model": _title(verdict.model), "hit rule": verdict.gate.tolerance.label}
    if verdict.old_model is not None:
        said |= {"against": _title(verdict.old_model), "margin": f"{verdict.gate.margin:g}"}
    if verdict.gate.agreement is not None:
        said["agreement"] = " ".join(verdict.gate.agreement.describe())
    for result in verdict.results:
        suite = ElementTree.SubElement(root, "testsuite", _tallies(result.checks), name=_name(result))
        properties = ElementTree.SubElement(suite, "properties")
        for name, value in said.items():
            ElementTree.SubElement(properties, "property", name=name, value=_printable(value))
        for check in result.checks:
            case = ElementTree.SubElement(suite, "testcase", classname=_name(result), name=check.name)
            if not check.passed:
                ElementTree.SubElement(case, "failure", message=_outcome(check))
            ElementTree.SubElement(case, "system-out").text = _outcome(check)
        rows = (row for reading in result.score.rules for row in _rows(_rule_name(result, reading), reading, None, ""))
        ElementTree.SubElement(suite, "system-out").text = aligned([["Hit rule", *_TITLES[1:], ""], *rows])
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n"


def _table(verdict: Verdict, place: int) -> str:
    """Under the gate's rule at this place."""
    rows = [[*_TITLES, *["Old F1", "Old chance"] * (verdict.old_model is not None), ""]]
    for result in verdict.results:
        reading, old = result.score.rules[place], result.old_reading(place)
        remark = "below the floor" * _below_floor(result, reading) if place else "pass" if result.passed else "FAIL"
        rows += _rows(_name(result), reading, old, remark)
    for kind, results in _by_kind(verdict).items():
        name = "Total" if kind == "reference" else f"Total ({kind})"
        remark = "below the floor" * any(_below_floor(result, result.score.rules[place]) for result in results)
        rows += _rows(name, _total(results, place), _old_total(results, place), remark)
    return aligned(rows)


def _rows(name: str, reading: Metrics, old: Metrics | None, remark: str) -> Iterator[list[str]]:
    olds = [] if old is None else [cell("{:.3f}", value) for value in (old.counts.f1, old.chance_f1)]
    *counts, by_luck = count_cells(reading)
    yield [name, *counts, cell("{:+.3f}", figure(reading, "lift")), *olds, ", ".join(filter(None, (remark, by_luck)))]
    for group, part in reading.by_group.items():
        if part.counts.f1 is not None:
            yield next(_rows(f"  {group}", part, old and old.by_group[group], ""))


def _by_kind(verdict: Verdict) -> dict[str, list[Result]]:
    """Assisted, blind and reference scores are never merged."""
    kinds = dict.fromkeys(result.well.kind for result in verdict.results)
    return {kind: [result for result in verdict.results if result.well.kind == kind] for kind in kinds}


def _total(results: Sequence[Result], place: int) -> Metrics:
    return total([result.score.rules[place] for result in results])


def _old_total(results: Sequence[Result], place: int) -> Metrics | None:
    readings = [reading for result in results if (reading := result.old_reading(place))]
    return total(readings) if readings else None


def _well_dict(result: Result) -> dict[str, Any]:
    well, score = result.well, result.score
    return {
        "name": well.entry.name,
        "comparison": well.kind,
        "passed": result.passed,
        "checks": [vars(check) | {"passed": check.passed} for check in result.checks],
        "angles": score.angles,
        "spans_m": well.spans_m.tolist(),
        "floor_m": well.log.geometry.floor_m,
        **_scores_dict(score.rules, result.old_reading(0)),
        "offsets": score.offsets.as_dict(),
        "notes": [*well.notes, *score.notes],
    }


def _scores_dict(readings: Sequence[Metrics], old: Metrics | None) -> dict[str, Any]:
    judged, *earlier = (reading.as_dict() for reading in readings)
    return {"score": judged, "old_score": old and old.as_dict(), "earlier_scores": earlier}


def _model_dict(model: Model) -> dict[str, Any]:
    return {name: getattr(model, name) for name in ("name", "version", "sha256", "threshold", "device")}


def _title(model: Model) -> str:
    return f"{model.name} {model.version} ({model.sha256[:8]}), threshold {model.threshold:g}"


def _name(result: Result) -> str:
    return result.well.entry.name + f" ({result.well.kind})" * (result.well.kind != "reference")


def _below_floor(result: Result, reading: Metrics) -> bool:
    return reading.tolerance.is_below(result.well.log.geometry.floor_m)


def _rule_name(result: Result, reading: Metrics) -> str:
    return reading.tolerance.label + " (below the floor)" * _below_floor(result, reading)


def _outcome(check: Check) -> str:
    if check.value is None or check.least is None:
        cause = "no picks to count" + " or under 3 m of hole" * check.name.endswith("lift")
        return f"{check.name} is undefined, with {cause}, so it cannot pass"
    # As many digits as show that a failing figure is short.
    digits = next((n for n in range(3, 10) if check.passed or round(check.value, n) < round(check.least, n)), 10)
    old = "" if check.old_f1 is None else f" (the old model has {check.old_f1:.3f})"
    return f"{check.name} is {check.value:.{digits}f}, and must be at least {check.least:.{digits}f}{old}"


def _tallies(checks: Sequence[Check]) -> dict[str, str]:
    return {"tests": str(len(checks)), "failures": str(sum(not check.passed for check in checks)), "errors": "0"}


def _printable(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(character if character.isprintable() else " " for character in text)
