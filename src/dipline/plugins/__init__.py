"""What a plugin is written against. docs/plugins.md is the guide; `registry` finds and loads them."""

from dipline.plugins.interfaces import (
    Block,
    ExportJob,
    LogReader,
    LogSink,
    Panel,
    Picker,
    PickExporter,
    RawImage,
    Track,
    TrackView,
    Workspace,
)

__all__ = [
    "Block",
    "ExportJob",
    "LogReader",
    "LogSink",
    "Panel",
    "PickExporter",
    "Picker",
    "RawImage",
    "Track",
    "TrackView",
    "Workspace",
]
