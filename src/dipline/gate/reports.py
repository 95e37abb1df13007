"""A gate's result as text, JSON and JUnit XML."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

from dipline.gate.judging import GateResult, RequirementCheck, WellResult
from dipline.option_names import for_command_line
from dipline.picker import Model
from dipline.scoring import Metrics, Tolerance
from dipline.scoring.pooling import pooled
from dipline.scoring.table import CHANCE, COUNT_COLUMNS, F1, LIFT, TERMINAL, ScoreTable

_ASSISTED = "Assisted: these picks were made with a model's proposals on screen, so the score flatters that model."
_BELOW_FLOOR = "below the floor"
_COLUMNS = (*COUNT_COLUMNS, LIFT)
_OLD_COLUMNS = (replace(F1, title="Old F1"), replace(CHANCE, title="Old chance"))


def as_text(result: GateResult) -> str:
    """A table of the wells under each rule, and then each requirement that was not met."""
    paragraphs = [_heading(result), _table(result, 0)]
    for rule_index, rule in enumerate(result.gate.rules[1:], 1):
        paragraphs.append(f"Under {rule.label}, signed earlier and not judged:\n{_table(result, rule_index)}")
    if any(each.well.kind == "assisted" for each in result.wells):
        paragraphs.append(_ASSISTED)
    closing = []
    for each in result.wells:
        closing += [f"{_name(each)}: {_describe(check)}" for check in each.checks if not check.passed]
    word = "PASSED" if result.passed else "FAILED"
    passed = sum(each.passed for each in result.wells)
    closing.append(f"{word}: {passed} of {len(result.wells)} wells meet the requirements.")
    return "\n\n".join([*paragraphs, "\n".join(closing)])


def as_dict(result: GateResult) -> dict[str, Any]:
    """What `dipline gate --json` prints."""
    gate, old_model = result.gate, result.old_model
    totals = []
    for kind, wells in _by_kind(result).items():
        by_rule = [_total(wells, rule_index) for rule_index in range(len(gate.rules))]
        totals.append({"comparison": kind, "wells": len(wells), **_scores_dict(by_rule, _old_total(wells, 0))})
    return {
        "passed": result.passed,
        "model": _model_dict(result.model),
        "against": None if old_model is None else _model_dict(old_model) | {"margin": gate.margin},
        "tolerance": vars(gate.tolerance),
        "agreement": None if gate.agreement is None else [entry.as_dict() for entry in gate.agreement.entries],
        "wells": [_well_dict(each) for each in result.wells],
        "totals": totals,
    }


def as_junit(result: GateResult) -> bytes:
    """JUnit XML, with a suite for each well and a case for each check."""
    root = ElementTree.Element("testsuites", name="dipline gate")
    root.attrib |= _tallies([check for each in result.wells for check in each.checks])
    gate = result.gate
    properties = {"model": _title(result.model), "hit rule": gate.tolerance.label}
    if result.old_model is not None:
        properties |= {"against": _title(result.old_model), "margin": f"{gate.margin:g}"}
    if gate.agreement is not None:
        properties["agreement"] = " ".join(gate.agreement.describe())
    root.extend(_suite(each, properties) for each in result.wells)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n"


def _suite(result: WellResult, properties: dict[str, str]) -> ElementTree.Element:
    suite_name = _printable(_name(result))
    suite = ElementTree.Element("testsuite", _tallies(result.checks), name=suite_name)
    listed = ElementTree.SubElement(suite, "properties")
    for name, value in properties.items():
        ElementTree.SubElement(listed, "property", name=name, value=_printable(value))
    for check in result.checks:
        case = ElementTree.SubElement(suite, "testcase", classname=suite_name, name=check.name)
        if not check.passed:
            ElementTree.SubElement(case, "failure", message=_describe(check))
        ElementTree.SubElement(case, "system-out").text = _describe(check)
    table = ScoreTable(_COLUMNS, TERMINAL)
    for metrics in result.score.rules:
        rule = metrics.tolerance
        table.add_with_groups(f"{rule.label} ({_BELOW_FLOOR})" if _below_floor(result, rule) else rule.label, metrics)
    ElementTree.SubElement(suite, "system-out").text = table.as_text("Hit rule")
    return suite


def _heading(result: GateResult) -> str:
    gate = result.gate
    lines = [f"Model: {_title(result.model)}"]
    if result.old_model is not None:
        lines.append(f"Against: {_title(result.old_model)}; F1 may fall by {gate.margin:g}")
    if gate.agreement is None:
        lines.append(f"Hit rule: {gate.tolerance.label}")
    else:
        lines += [f"Hit rule: {gate.tolerance.label} (signed)", *gate.agreement.describe()]
    return "\n".join(lines)


def _table(result: GateResult, rule_index: int) -> str:
    """The wells and their totals under one of the gate's rules. The first rule is the one that is judged."""
    rule = result.gate.rules[rule_index]
    table = ScoreTable(_COLUMNS, TERMINAL, old_columns=() if result.old_model is None else _OLD_COLUMNS)
    for each in result.wells:
        remarks = _floor_remarks([each], rule)
        if rule_index == 0:
            remarks.append("pass" if each.passed else "FAIL")
        table.add_with_groups(_name(each), each.score.rules[rule_index], remarks, each.old_metrics(rule_index))
    for kind, wells in _by_kind(result).items():
        name = "Total" if kind == "reference" else f"Total ({kind})"
        remarks = _floor_remarks(wells, rule)
        table.add_with_groups(name, _total(wells, rule_index), remarks, _old_total(wells, rule_index))
    return table.as_text("Well")


def _by_kind(result: GateResult) -> dict[str, list[WellResult]]:
    """The assisted, blind and reference wells apart, since their scores are never merged."""
    by_kind: dict[str, list[WellResult]] = {}
    for each in result.wells:
        by_kind.setdefault(each.well.kind, []).append(each)
    return by_kind


def _total(wells: Sequence[WellResult], rule_index: int) -> Metrics:
    return pooled([each.score.rules[rule_index] for each in wells])


def _old_total(wells: Sequence[WellResult], rule_index: int) -> Metrics | None:
    scores = [each.old_score.rules[rule_index] for each in wells if each.old_score is not None]
    return pooled(scores) if scores else None


def _well_dict(result: WellResult) -> dict[str, Any]:
    well, score = result.well, result.score
    return {
        "name": well.entry.name,
        "comparison": well.kind,
        "passed": result.passed,
        "checks": [vars(check) | {"passed": check.passed} for check in result.checks],
        "angles": score.angles,
        "spans_m": well.spans_m.tolist(),
        "floor_m": well.log.geometry.floor_m,
        **_scores_dict(score.rules, result.old_metrics(0)),
        "offsets": score.offsets.as_dict(),
        "notes": [for_command_line(note) for note in (*well.notes, *score.notes)],
    }


def _scores_dict(by_rule: Sequence[Metrics], old: Metrics | None) -> dict[str, Any]:
    judged, *earlier = (metrics.as_dict() for metrics in by_rule)
    return {"score": judged, "old_score": None if old is None else old.as_dict(), "earlier_scores": earlier}


def _model_dict(model: Model) -> dict[str, Any]:
    return {name: getattr(model, name) for name in ("name", "version", "sha256", "threshold", "device")}


def _title(model: Model) -> str:
    return f"{model.name} {model.version} ({model.sha256[:8]}), threshold {model.threshold:g}"


def _name(result: WellResult) -> str:
    well = result.well
    return well.entry.name if well.kind == "reference" else f"{well.entry.name} ({well.kind})"


def _below_floor(result: WellResult, rule: Tolerance) -> bool:
    return rule.is_below(result.well.log.geometry.floor_m)


def _floor_remarks(wells: Sequence[WellResult], rule: Tolerance) -> list[str]:
    return [_BELOW_FLOOR] if any(_below_floor(each, rule) for each in wells) else []


def _describe(check: RequirementCheck) -> str:
    """A sentence that gives a figure and what it must be."""
    if check.value is None or check.least is None:
        cause = "no picks to count or under 3 m of hole" if check.name.endswith("lift") else "no picks to count"
        return f"{check.name} is undefined, with {cause}, so it cannot pass"
    # As many digits as show that a failing figure is short.
    digits = 3
    while not check.passed and digits < 10 and round(check.value, digits) >= round(check.least, digits):
        digits += 1
    old = "" if check.old_f1 is None else f" (the old model has {check.old_f1:.3f})"
    return f"{check.name} is {check.value:.{digits}f}, and must be at least {check.least:.{digits}f}{old}"


def _tallies(checks: Sequence[RequirementCheck]) -> dict[str, str]:
    failures = sum(not check.passed for check in checks)
    return {"tests": str(len(checks)), "failures": str(failures), "errors": "0"}


def _printable(text: str) -> str:
    """The text without control characters, which XML cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)
