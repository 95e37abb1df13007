"""What the system says of its graphics adapters and their drivers."""

import ctypes
import os
import platform
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# Vulkan's types of device, in the order in which WebGPU prefers them: discrete, integrated, virtual, other, software.
_PREFERRED_TYPES = (2, 1, 3, 0, 4)
_MOST_ADAPTERS = 16
_WINDOWS_DISPLAY_CLASS = r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}"
_VULKAN_DRIVER_FOLDERS = ("/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d")


class Adapter(NamedTuple):
    name: str
    is_software: bool = False


class _InstanceCreateInfo(ctypes.Structure):
    """VkInstanceCreateInfo. All that follows its type may be zero."""

    _fields_ = (("type", ctypes.c_uint32), ("rest", ctypes.c_uint64 * 7))


class _DeviceProperties(ctypes.Structure):
    """The start of VkPhysicalDeviceProperties, and room for the rest."""

    _fields_ = (
        ("versions_and_ids", ctypes.c_uint32 * 4),
        ("type", ctypes.c_uint32),
        ("name", ctypes.c_char * 256),
        ("rest", ctypes.c_uint64 * 128),
    )


def webgpu_adapter(listed: Sequence[Mapping[str, str]]) -> Adapter | None:
    """The adapter that WebGPU will take, given onnxruntime's metadata for each GPU. On Linux this loads the drivers."""
    if sys.platform == "linux":
        return _vulkan_adapter()
    fastest = min(listed, key=lambda metadata: int(metadata.get("DxgiHighPerformanceIndex", _MOST_ADAPTERS)))
    return Adapter(fastest.get("Description", "the system's GPU"))


def _vulkan_adapter() -> Adapter | None:
    try:
        vulkan = ctypes.CDLL("libvulkan.so.1")
    except OSError:
        return None
    instance = ctypes.c_void_p()
    if vulkan.vkCreateInstance(ctypes.byref(_InstanceCreateInfo(type=1)), None, ctypes.byref(instance)):
        return None
    count = ctypes.c_uint32(_MOST_ADAPTERS)
    handles = (ctypes.c_void_p * _MOST_ADAPTERS)()
    vulkan.vkEnumeratePhysicalDevices(instance, ctypes.byref(count), handles)
    devices = []
    for handle in filter(None, handles):
        devices.append(_DeviceProperties())
        vulkan.vkGetPhysicalDeviceProperties(ctypes.c_void_p(handle), ctypes.byref(devices[-1]))
    if not devices:
        return None
    best = min(devices, key=lambda device: _PREFERRED_TYPES.index(device.type))
    return Adapter(best.name.decode(errors="replace"), is_software=best.type == _PREFERRED_TYPES[-1])


def driver_versions() -> list[str]:
    """Text that changes when a graphics driver does. This loads no driver."""
    versions = [platform.version()]  # macOS's drivers, and Linux's kernel modules, come with the system
    if sys.platform == "win32":
        import winreg

        for number in range(_MOST_ADAPTERS):
            place = rf"{_WINDOWS_DISPLAY_CLASS}\{number:04}"
            with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
                versions.append(str(winreg.QueryValueEx(key, "DriverVersion")[0]))
    elif sys.platform == "linux":
        with suppress(OSError):
            versions.append(Path("/proc/driver/nvidia/version").read_text(errors="replace"))
        for manifest in _vulkan_manifests():
            with suppress(OSError):
                versions.append(f"{manifest} {manifest.stat().st_mtime_ns}")
    return versions


def _vulkan_manifests() -> list[Path]:
    """The files that name the Vulkan drivers. A driver's package replaces its file when it is upgraded."""
    if chosen := os.environ.get("VK_DRIVER_FILES") or os.environ.get("VK_ICD_FILENAMES"):
        return [Path(name) for name in chosen.split(os.pathsep)]
    return sorted(path for folder in _VULKAN_DRIVER_FOLDERS for path in Path(folder).glob("*.json"))
