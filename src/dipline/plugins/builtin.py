"""Dipline's own entry points. They are listed here, not in its metadata, so that a frozen app finds them too."""

_READERS = {
    "DLIS": ("dlis", "dls"),
    "LAS": ("las",),
    "TEXT": ("csv", "tsv", "txt", "asc", "wai"),
    "PICTURE": ("png", "tif", "tiff", "jpg", "jpeg", "gif", "bmp"),
    "WORKBOOK": ("xlsx", "xlsm", "xls", "ods"),
    "NUMPY": ("npy",),
}

ENTRY_POINTS = {
    "readers": {ending: f"dipline.formats.logs.readers:{name}" for name in _READERS for ending in _READERS[name]},
    "exporters": {
        name: f"dipline.formats.tables.export:{name.upper()}"
        for name in ("dipline", "techlog", "wellcad", "geolog", "las", "ags4", "dips", "leapfrog")
    },
    "pickers": {"onnx": "dipline.session.pickers:OnnxPicker"},
}
