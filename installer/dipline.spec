# PyInstaller's recipe for the app's folder. build.py runs it, in an environment that holds only what may be bundled.
import sys
from pathlib import Path

from PIL import Image
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

from dipline import resources

sys.path.insert(0, SPECPATH)
import contents
import notices

analysis = Analysis(
    ["launch.py"],
    hiddenimports=[
        *contents.modules_in(Path(resources.__file__).parent), *contents.standard_library(), *contents.CODEC_MODULES
    ],
    # onnxruntime loads the GPU provider by its path, and on Windows that loads a shader compiler from beside it.
    binaries=collect_dynamic_libs("onnxruntime_ep_webgpu"),
    excludes=contents.UNUSED_MODULES,
    datas=[
        (str(resources.FOLDER), resources.FOLDER.name),
        *copy_metadata("dipline", recursive=False),
        *(file for name in contents.packages_with_data() for file in collect_data_files(name, excludes=["examples"])),
    ],
)
binaries, datas = contents.needed(analysis.binaries), contents.needed(analysis.datas)
sources = {Path(source) for _, source, kind in [*analysis.pure, *binaries, *datas] if kind != "SYMLINK" and source != "-"}
owners = notices.owners_of(source for source in sources if not source.is_relative_to(workpath))
# `dipline doctor` reads versions from these.
for owner in owners:
    if owner.metadata is not None and owner.name != "dipline":
        datas.append((f"{owner.metadata.parent.name}/METADATA", str(owner.metadata), "DATA"))

icon = None
launchers = {"dipline": True}
if sys.platform == "win32":
    icon = str(Path(DISTPATH) / "dipline.ico")
    Image.open(resources.ICON).save(icon)
    launchers["dipline-window"] = False

archive = PYZ(analysis.pure)
executables = [
    EXE(archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True,
        contents_directory="dipline-files")
    for name, console in launchers.items()
]
COLLECT(*executables, binaries, datas, name="dipline")
notices.write(owners, Path(DISTPATH) / "dipline" / "dipline-licences")
