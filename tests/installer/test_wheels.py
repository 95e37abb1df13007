"""Dipline claims only the Pythons and systems for which every locked dependency has a wheel."""

import tomllib
from pathlib import Path

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename

ROOT = Path(__file__).parents[2]
LOCK = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
MINORS = [minor for minor in range(30) if f"3.{minor}" in SpecifierSet(LOCK["requires-python"])]


def manylinux(glibc_minor, machine):
    return [f"manylinux_2_{minor}_{machine}" for minor in range(glibc_minor + 1)] + [f"manylinux2014_{machine}"]


def lacking_wheels(minor, system, machine, platforms):
    python = f"3.{minor}"
    environment = {"sys_platform": system, "platform_machine": machine}
    environment |= {"python_version": python, "python_full_version": f"{python}.0"}
    usable = {*tags.cpython_tags((3, minor), [f"cp3{minor}"], platforms)}
    usable |= {*tags.compatible_tags((3, minor), platforms=platforms)}

    def lacking(wanted):
        if "marker" in wanted and not Marker(wanted["marker"]).evaluate(environment):
            return set()
        named = [package for package in LOCK["package"] if package["name"] == wanted["name"]]
        [package] = [each for each in named if each["version"] == wanted.get("version", each["version"])]
        offered = {
            tag for wheel in package.get("wheels", []) for tag in parse_wheel_filename(Path(wheel["url"]).name)[3]
        }
        own = set() if offered & usable else {package["name"]}
        return own.union(*map(lacking, package.get("dependencies", [])))

    return lacking({"name": "dipline"}) - {"dipline"}


@pytest.mark.parametrize(
    ("stated", "system", "machine", "platforms"),
    [
        ("Windows 10 or 11 on x86-64", "win32", "AMD64", ["win_amd64"]),
        ("macOS 14 or later on Apple silicon", "darwin", "arm64", list(tags.mac_platforms((14, 0), "arm64"))),
        ("glibc 2.34 on x86-64", "linux", "x86_64", manylinux(34, "x86_64")),
        ("2.39 on ARM", "linux", "aarch64", manylinux(39, "aarch64")),
    ],
)
def test_each_stated_system_has_wheels_for_each_python(stated, system, machine, platforms):
    page = (ROOT / "docs/installing.md").read_text(encoding="utf-8")
    assert stated in page and f"Python 3.{MINORS[0]} to 3.{MINORS[-1]}" in page
    for minor in MINORS:
        assert not lacking_wheels(minor, system, machine, platforms), minor


def test_intel_macs_and_windows_on_arm_lack_wheels():
    assert "dlisio" in lacking_wheels(12, "darwin", "x86_64", list(tags.mac_platforms((15, 0), "x86_64")))
    assert "dlisio" in lacking_wheels(12, "win32", "ARM64", ["win_arm64"])
