import shutil
import sys

import numpy as np
import pytest
from plugins.packages import install, python
from ui import wells

from dipline import DiplineError, open_log, pick, resources
from dipline.cli import main
from dipline.errors import MissingInformationError
from dipline.formats.logs import readers, scan_log
from dipline.formats.tables import write_picks
from dipline.picks import Picks
from dipline.plugins import LogReader
from dipline.plugins.registry import PluginError, find, plugin_folder, plugins
from dipline.session.pickers import ChosenPicker

READER = """
    calls = []
    def read(path, sink, progress):
        calls.append(path)
        values, depth = np.arange(160.0).reshape(10, 16), 1000 - np.arange(10.0)
        given = dict(name="AMP", values=values, depth=depth, depth_unit="ft", curves={"GR": (depth / 10, "gAPI")})
        sink.add_image(RawImage(**given | dict(%s)))
    READER, APART = LogReader("Acme", read), LogReader("Acme", read, isolated=True)
"""
PICKER = """
    class Mine(Picker):
        name, version = "Mine", "2"
        def propose(self, log, focus_m):
            good = dict(depth_m=[1001.0], apparent_dip_deg=30, apparent_azimuth_deg=90, class_name="vug", confidence=1)
            made = lambda **wrong: Block(1000, 1002, Picks.of(**good | wrong))
            yield from [%s]
"""


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "run.ACME.txt").write_text("x")
    return path


@pytest.fixture
def log(tmp_path):
    np.save(tmp_path / "wall.npy", wells.wall()[1])
    return open_log(
        tmp_path / "wall.npy",
        top_m=1000,
        step_m=0.005,
        diameter_m=0.2,
        investigation_m=0,
        vertical=True,
        oriented_to="north",
    )


def test_every_own_plugin_loads():
    assert all(plugin.load() and plugin.own for plugin in plugins())


def test_a_readers_image_is_cached_turned_and_asked_about(file):
    install(READER % "", readers={"acme.txt": "READER"})
    with pytest.raises(MissingInformationError) as asked:
        open_log(file)
    assert asked.value.options == ("diameter_m",)
    log = open_log(file, diameter_m=0.2)
    assert (log.geometry.top_m, log.geometry.step_m) == pytest.approx((991 * 0.3048, 0.3048))
    assert np.array_equal(log.values, np.arange(160).reshape(10, 16)[::-1])
    assert log.curves[0].values[0] == pytest.approx(99.1)
    assert len(sys.modules["acme"].calls) == 1


def test_a_new_version_of_a_reader_reads_afresh(file):
    for version, name in (("1.0", "OLD"), ("1.1", "NEWER")):
        shutil.rmtree(plugin_folder(), ignore_errors=True)
        sys.modules.pop("acme", None)
        install(READER % f"name='{name}'", version=version, readers={"acme.txt": "READER"})
        assert scan_log(file).images[0].name == name


def test_an_isolated_reader_runs_in_another_process(file):
    install(READER % "parameters={'bs': (8.5, 'in'), 'WELL': ('A-1', '')}", readers={"acme.txt": "APART"})
    log = open_log(file)
    assert (log.geometry.hole.diameter_m, log.well, sys.modules["acme"].calls) == (0.2159, "A-1", [])


@pytest.mark.parametrize(
    "nonsense",
    [
        "values=np.zeros(10)",
        "values=np.zeros((10, 16, 3))",
        "values=np.full((10, 16), 'a')",
        "depth=np.full(10, np.nan)",
        "depth=np.arange(9)",
        "curves={'GR': ([1, 2], '')}",
        "name=None",
        "name=1 / 0",
        "name=exit()",
    ],
)
def test_a_readers_nonsense_sets_it_aside(file, nonsense):
    install(READER % nonsense, readers={"acme.txt": "READER"})
    for _ in range(2):
        with pytest.raises(DiplineError, match=r"reader 'acme\.txt' of acme 1\.0 was set aside"):
            scan_log(file)
    assert len(sys.modules["acme"].calls) == 1


def test_a_refusal_is_no_fault(file):
    install(
        "def read(*_): raise DiplineError('Not ours.')\nREADER = LogReader('A', read)", readers={"acme.txt": "READER"}
    )
    with pytest.raises(DiplineError, match=r"txt: Not ours\.$"):
        scan_log(file)
    assert find("readers", "acme.txt").problem is None


def test_a_fault_of_our_own_is_not_set_aside(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "LAS", LogReader("LAS", lambda *_: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        scan_log(resources.EXAMPLE_LOG)
    assert find("readers", "las").problem is None


def test_an_array_is_no_picture_and_is_never_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", np.ones((9, 16)))
    with pytest.raises(MissingInformationError) as asked:
        open_log(tmp_path / "a.npy")
    assert set(asked.value.options) == {"top_m", "step_m", "diameter_m", "investigation_m"}
    np.save(tmp_path / "b.npy", np.ones((9, 16), object))
    with pytest.raises(DiplineError, match="not a whole NumPy array"):
        scan_log(tmp_path / "b.npy")
    colours = np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8)
    np.save(tmp_path / "c.npy", colours)
    assert np.array_equal(open_log(tmp_path / "c.npy", top_m=1, step_m=0.01, diameter_m=0.1).colours, colours)


def test_a_failing_exporter_leaves_the_old_file(tmp_path):
    source = "def write(path, job): path.write_text('half'); 1 / 0\nOUT = PickExporter('A', ('.txt',), write)"
    install(source, exporters={"acme": "OUT"})
    (out := tmp_path / "out.txt").write_text("old")
    with pytest.raises(PluginError, match=r"ZeroDivisionError.*acme\.py, line 5"):
        write_picks(Picks.of([1.0]), out, layout="acme", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_pickers_true_dips_are_ours_to_work_out(log):
    install(PICKER % "made(true_dip_deg=5, status=1)", pickers={"mine": "Mine"})
    (block,) = ChosenPicker("plugin:mine").blocks(log, lambda: 0)
    picks = block.picks
    assert [*picks.true_dip_deg, *picks.true_azimuth_deg, *picks.diameter_m, *picks.status] == pytest.approx(
        [30, 90, 0.2, 0]
    )


def test_the_shipped_model_picks_the_same_through_the_registry(log):
    direct = pick(log, threshold=0.2)
    through = Picks.join([block.picks for block in ChosenPicker("").blocks(log, lambda: 0)])
    assert len(direct) >= len(wells.PLANES)
    for column in ("depth_m", "apparent_dip_deg", "apparent_azimuth_deg", "confidence"):
        assert getattr(through, column) == pytest.approx(getattr(direct, column))


@pytest.mark.parametrize(
    "nonsense",
    [
        "made(depth_m=[np.nan])",
        "made(depth_m=[1005.0])",
        "made(apparent_dip_deg=90)",
        "made(apparent_dip_deg=np.array([[30, 30]]))",
        "made(apparent_azimuth_deg=np.inf)",
        "made(diameter_m=200)",
        "made(confidence=np.nan)",
        "made(class_name=3)",
        "made(arcs=((0, np.nan),))",
        "made(), made()",
        "Block(np.nan, 1002, Picks.of())",
        "Block(1000, 1002, [1001])",
        "None",
    ],
)
def test_a_pickers_nonsense_sets_it_aside(log, nonsense):
    install(PICKER % nonsense, pickers={"mine": "Mine"})
    with pytest.raises(PluginError, match="picker 'mine'"):
        list(ChosenPicker("plugin:mine").blocks(log, lambda: 0))


def test_doctor_names_what_is_set_aside_and_loads_no_qt():
    install(READER % "", readers={"acme": "READER", "las": "READER", "wrong": "calls"}, panels={"later": "PANEL"})
    install("import absent_library", module="acme_broken", exporters={"broken": "OUT"})
    done = python("-c", "import sys, dipline.cli; sys.exit(dipline.cli.main(['doctor']) or 'PySide6' in sys.modules)")
    assert done.returncode == 0, done.stdout + done.stderr
    for line in (
        "reader 'acme' of acme 1.0: loaded",
        "reader 'las' of acme 1.0: SET ASIDE. its name is taken",
        "reader 'wrong' of acme 1.0: SET ASIDE. TypeError",
        "exporter 'broken' of acme_broken 1.0: SET ASIDE. ModuleNotFoundError",
        "panel 'later' of acme 1.0: loads with the window",
        "CPUExecutionProvider",
        "Self-test passed",
    ):
        assert line in done.stdout


def test_doctor_fails_without_the_model_or_with_wrong_dips(monkeypatch, tmp_path, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(resources, "MODEL", tmp_path / "gone.onnx")
        assert main(["doctor"]) == 1
    monkeypatch.setattr("dipline.cli.doctor.pick", lambda *given: pick(*given).changed(apparent_dip_deg=10))
    assert main(["doctor"]) == 1
    assert capsys.readouterr().out.count("Self-test FAILED") == 2


def test_a_command_loads_only_the_plugin_it_uses(file):
    install(READER % "", readers={"acme.txt": "READER"})
    install(
        "", module="acme_other", readers={"other": "A"}, exporters={"a": "A"}, pickers={"a": "A"}, tracks={"a": "A"}
    )
    unwanted = {"acme_other", "PySide6", "dlisio", "onnxruntime", "PIL"}
    script = f"import sys, dipline.cli; dipline.cli.main(['info', sys.argv[1]]); print({unwanted} & set(sys.modules))"
    said = python("-c", script, file).stdout
    assert "AMP" in said
    assert said.endswith("set()\n")


@pytest.mark.parametrize("launch", ["module", "script"])
def test_nothing_is_loaded_from_the_current_folder_or_beside_a_log(tmp_path, launch):
    marking = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for folder in (tmp_path, tmp_path / "plugins"):
        install(marking, folder, "acme_stranger", readers={"acme": "READER"})
    # One that the user did install, and its namesake here.
    install(READER % "", readers={"mine": "READER"})
    (tmp_path / "acme.py").write_text(marking)
    (tmp_path / "run.py").write_text("import dipline.__main__")
    start, folder = (["-m", "dipline"], tmp_path) if launch == "module" else ([tmp_path / "run.py"], tmp_path.parent)
    for name, said in (("a.acme", "a.acme"), ("a.mine", "is in the working folder")):
        (tmp_path / name).write_text("x")
        assert said in python(*start, "info", tmp_path / name, cwd=folder).stderr
    assert not (tmp_path / "ran").exists()


def test_a_package_in_the_environment_is_found(tmp_path):
    install(READER % "", tmp_path, readers={"acme": "READER"})
    sys.path.append(str(tmp_path))
    assert find("readers", "acme").load().title == "Acme"


def test_picks_as_a_data_frame():
    pytest.importorskip("pandas")
    picks = Picks.of([1.0, 2.0], id=[7, 9], class_name="fault", status=[1, 3], arcs=[(), ((10.0, 20.0),)])
    table = picks.to_pandas()
    assert table.loc[9, ["depth_m", "class", "status", "arcs"]].tolist() == [2.0, "fault", "manual", ((10.0, 20.0),)]
    table.loc[7, "depth_m"] = 5
    assert picks.depth_m[0] == 1


def test_without_pandas_the_message_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(DiplineError, match="needs pandas"):
        Picks.of().to_pandas()
