"""Plugin packages written as pip would install them."""

import subprocess
import sys
import textwrap
from contextlib import contextmanager

from dipline.plugins.registry import _discover, plugin_folder


def install(source, folder=None, module="acme", version="1.0", **groups):
    """`groups` are as in readers={"npz": "READER"}."""
    folder = folder or plugin_folder()
    (metadata := folder / f"{module}-{version}.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: {version}\n")
    _discover.cache_clear()
    lines = []
    for kind, entries in groups.items():
        lines += [f"[dipline.{kind}]", *(f"{name} = {module}:{target}" for name, target in entries.items())]
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    header = "import numpy as np\nfrom dipline import DiplineError\n"
    header += "from dipline.picks import *\nfrom dipline.plugins import *\n"
    (folder / f"{module}.py").write_text(header + textwrap.dedent(source))


@contextmanager
def forgetting():
    """A test's plugins leave the import system with it."""
    path = list(sys.path)
    yield
    sys.path[:] = path
    for name in [name for name in sys.modules if name.startswith(("acme", "dipline_geotech"))]:
        del sys.modules[name]


def python(*words, **how):
    return subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, timeout=120, **how)
