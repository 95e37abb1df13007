"""From an image log to proposed picks, and from a rough pick to an exact one."""

from dipline.picker.contract import KEEP_FROM
from dipline.picker.devices import Device
from dipline.picker.model import Model, load_model
from dipline.picker.snapping import snap
from dipline.picker.stream import PickedBlock, pick, stream_picks

__all__ = ["KEEP_FROM", "Device", "Model", "PickedBlock", "load_model", "pick", "snap", "stream_picks"]
