import pkgutil
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile

ROOT = Path(__file__).parents[2]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "installer")
    return import_module


def test_every_qt_module_that_the_window_loads_is_bundled(script):
    contents = script("contents")
    modules = [name for name in contents.modules_in(ROOT / "src/dipline") if name.startswith("dipline.ui")]
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({contents.UNUSED_MODULES})); import {', '.join(modules)}; "
        "print(*(name.removeprefix('PySide6.Qt') for name in sys.modules if name.startswith('PySide6.Qt') "
        "and sys.modules[name]))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"Widgets", "Svg"} <= set(loaded)
    libraries = [(f"PySide6/Qt6{name}.dll", f"{sys.prefix}/Qt6{name}.dll", "BINARY") for name in loaded]
    assert contents.needed(libraries) == libraries


@pytest.mark.parametrize(
    ("place", "from_system", "kept"),
    [
        ("PySide6/Qt/lib/libQt6Quick.so.6", False, False),
        ("PySide6/Qt6Network.dll", False, False),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False, False),
        ("PySide6/plugins/platforms/qwindows.dll", False, True),
        ("PySide6/plugins/platforms/qoffscreen.dll", False, True),
        ("onnxruntime_ep_webgpu/dxcompiler.dll", False, True),
        ("onnxruntime_ep_webgpu/libonnxruntime_providers_webgpu.so", False, True),
        ("libvulkan.so.1", True, False),
        ("dipline_resources/picker.onnx", False, True),
        ("dipline-0.1.0.dist-info/direct_url.json", False, False),
        ("MSVCP140_1.dll", True, True),
        ("libxcb-cursor.so.0", True, True),
        ("libstdc++.so.6", True, False),
    ],
)
def test_what_is_kept(script, place, from_system, kept):
    entry = (place, f"{'/system' if from_system else sys.prefix}/{place}", "BINARY")
    assert script("contents").needed([entry]) == [entry] * kept


@pytest.mark.parametrize(
    ("package", "words"),
    [
        ("PySide6-Essentials", "GNU LESSER GENERAL PUBLIC LICENSE"),
        ("dlisio", "GNU LESSER GENERAL PUBLIC LICENSE"),
        ("onnxruntime", "Microsoft Corporation"),
        ("onnxruntime-ep-webgpu", "Dawn & Tint Authors"),
        ("numpy", "OpenBLAS"),
        ("imagecodecs", "PNG Reference Library"),
        ("tifffile", "Christoph Gohlke"),
        ("contourpy", "ContourPy"),
        ("contourpy", "Wenzel Jakob"),
        ("dlisio", "Wenzel Jakob"),
        ("dlisio", "Victor Zverovich"),
        ("dlisio", "Michael Park"),
        ("dlisio", "layered-file-protocols"),
        ("python-calamine", "Johann Tuffe"),
        ("python-calamine", "WHATWG"),
    ],
)
def test_licence_texts_are_written(script, tmp_path, package, words):
    notices = script("notices")
    owner = notices.package_owner(distribution(package))
    notices.write([owner], tmp_path)
    assert any(words.encode() in file.read_bytes() for file in (tmp_path / owner.name).rglob("*") if file.is_file())


def test_a_file_of_unknown_origin_stops_the_build(script, tmp_path, monkeypatch):
    monkeypatch.setattr(script("notices"), "distributions", lambda: [distribution("numpy")])
    with pytest.raises(SystemExit, match="licence is unknown"):
        script("notices").owners_of([tmp_path / "libstray.so"])


@pytest.mark.skipif(shutil.which("makensis") is None, reason="NSIS is not installed")
def test_the_windows_installer_compiles_and_asks_for_no_administrator(script, tmp_path):
    from PIL import Image

    (tmp_path / "dipline").mkdir()
    (tmp_path / "dipline/dipline.exe").write_bytes(b"stand-in")
    Image.open(ROOT / "resources/icon.png").save(tmp_path / "dipline.ico")
    setup = script("build").windows_setup(tmp_path / "dipline", "1.2.3", tmp_path)
    assert b'level="asInvoker"' in setup.read_bytes()


def test_the_bundled_codecs_are_enough_for_deep_pictures(script, tmp_path):
    pixels = np.arange(480, dtype=np.uint16).reshape(10, 16, 3)
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(pixels))
    for compression in ("lzw", "zlib", "packbits", "zstd", "lzma"):
        tifffile.imwrite(tmp_path / f"{compression}.tif", pixels, photometric="rgb", compression=compression)
    codecs = {f"imagecodecs.{module.name}" for module in pkgutil.iter_modules(imagecodecs.__path__)}
    left_out = codecs - {"imagecodecs.imagecodecs", *script("contents").CODEC_MODULES}
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({left_out})); import dipline; "
        "[dipline.open_log(path, top_m=0, step_m=0.01, diameter_m=0.1) for path in sys.argv[1:]]"
    )
    subprocess.run([sys.executable, "-c", program, *tmp_path.iterdir()], check=True)
