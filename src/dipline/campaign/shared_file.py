"""campaign.toml, which holds what a campaign's holes share. People may edit it, and nothing in it is run."""

import base64
import filecmp
import shutil
import tomllib
from collections.abc import Callable
from dataclasses import asdict
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

import msgspec
import tomli_w
from msgspec import Meta

from dipline.campaign.shared import SHARED_HEADER_FIELDS, SharedSettings
from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.formats.attribute_lists import ListTable, check_attribute_lists, list_from_table, list_table
from dipline.layout.files import template_from_table, template_table
from dipline.picks.classes import PickClass
from dipline.picks.groupings import FractureSet
from dipline.project.record_text import Record, fields_of
from dipline.scoring.agreement import Agreement
from dipline.structure.pooled.norths import NorthChoice
from dipline.toml_files import read_toml
from dipline.well.classes import check_classes
from dipline.well_header import WellHeader

SHARED_FILE = "campaign.toml"
LOGO_FILE = "campaign-logo.png"

_FORMAT = 1
_LARGEST_BYTES = 2_000_000
_HEADING = "# What the holes of this Dipline campaign share. A hole changes only when this is applied to it.\n"
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_Name = Annotated[str, Meta(min_length=1, max_length=200)]
_Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z")]


class _ClassKeys(Record):
    name: _Name
    colour: _Colour
    group: Literal["bedding", "fracture", ""] = ""
    key: Annotated[str, Meta(pattern=r"\A[1-9]?\Z")] = ""
    renamed_from: str = ""


class _SetKeys(Record):
    name: _Name
    colour: _Colour
    dip_deg: Annotated[float, Meta(ge=0, le=90)]
    azimuth_deg: Annotated[float, Meta(ge=0, le=360)]
    cone_deg: Annotated[float, Meta(gt=0, le=90)]


class _HeaderKeys(Record):
    client: str = ""
    site: str = ""
    grid: str = ""
    convergence_deg: Annotated[float, msgspec.Meta(ge=-360, le=360)] | None = None
    datum: str = ""
    tool: str = ""
    contractor: str = ""
    interpreter: str = ""
    logo: str = ""


class _NorthKeys(Record):
    north: str = ""
    turns_deg: dict[str, Annotated[float, Meta(ge=-180, le=180)]] = msgspec.field(default_factory=dict)


class _CampaignKeys(Record):
    format: int = _FORMAT
    model: str = ""
    header: _HeaderKeys = msgspec.field(default_factory=_HeaderKeys)
    classes: list[_ClassKeys] = msgspec.field(default_factory=list, name="class")
    attribute_lists: list[ListTable] = msgspec.field(default_factory=list, name="list")
    sets: list[_SetKeys] = msgspec.field(default_factory=list, name="set")
    layout: dict[str, Any] | None = None
    agreement: dict[str, Any] | None = None
    pooling: _NorthKeys = msgspec.field(default_factory=_NorthKeys)


def read_shared(folder: Path) -> SharedSettings:
    """What the folder's campaign.toml holds, or nothing shared if it has none. Raises DiplineError if it is faulty."""
    path = folder / SHARED_FILE
    if not path.is_file():
        return SharedSettings()
    return _checked(lambda: read_toml(path, _LARGEST_BYTES), folder)


def write_shared(folder: Path, shared: SharedSettings) -> None:
    """Replace the folder's campaign.toml. No hole changes.

    The logo, and a model from elsewhere, are put in the folder, so that it can be moved or sent whole.
    """
    header = {name: getattr(shared.header, name) for name in SHARED_HEADER_FIELDS if name != "logo_png"}
    document = {
        "format": _FORMAT,
        "model": _model_in(folder, shared.model) if shared.model else "",
        "header": _filled(header),
        "class": [_filled(asdict(each)) for each in shared.classes],
        "list": [list_table(each) for each in shared.attribute_lists],
        "set": [asdict(each) for each in shared.sets],
        "layout": shared.layout and _filled(template_table(shared.layout)),
        "agreement": shared.agreement and tomllib.loads(shared.agreement.to_text()),
        "pooling": _filled({"north": shared.north.north, "turns_deg": dict(shared.north.turns_deg)}),
    }
    # What could not be read back is refused before anything is replaced.
    _checked(lambda: tomllib.loads(_as_text(document)), folder)
    if shared.header.logo_png:
        with replacing(_named_file(folder, LOGO_FILE)) as scratch:
            scratch.write_bytes(base64.b64decode(shared.header.logo_png))
        document["header"] = _filled(header | {"logo": LOGO_FILE})
    with replacing(folder / SHARED_FILE) as scratch:
        scratch.write_text(_as_text(document), encoding="utf-8", errors="replace")


def _as_text(document: dict[str, Any]) -> str:
    return _HEADING + tomli_w.dumps(_filled(document))


def _filled(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value or isinstance(value, float)}


def _checked(read: Callable[[], dict[str, Any]], folder: Path) -> SharedSettings:
    try:
        document = read()
        if document.get("format", _FORMAT) != _FORMAT:
            raise DiplineError("It was written by a newer Dipline. Upgrade Dipline to open it.")
        return _from_keys(msgspec.convert(document, _CampaignKeys), folder)
    except (ValueError, RecursionError, msgspec.ValidationError, DiplineError) as error:
        raise DiplineError(f"Cannot use {folder / SHARED_FILE}: {str(error).rstrip('.')}.") from error


def _from_keys(keys: _CampaignKeys, folder: Path) -> SharedSettings:
    classes = tuple(PickClass(**fields_of(each)) for each in keys.classes)
    if classes:
        check_classes(classes)
    lists = tuple(map(list_from_table, keys.attribute_lists))
    check_attribute_lists(lists)
    if len({each.name.casefold() for each in keys.sets}) < len(keys.sets):
        raise DiplineError("Two sets have the same name.")
    header = fields_of(keys.header)
    logo = header.pop("logo")
    return SharedSettings(
        classes,
        lists,
        tuple(FractureSet(**fields_of(each)) for each in keys.sets),
        None if keys.layout is None else template_from_table(keys.layout, folder.name),
        WellHeader(**header, logo_png=_logo_png(_named_file(folder, logo)) if logo else ""),
        _named_file(folder, keys.model) if keys.model else None,
        None if keys.agreement is None else Agreement.from_text(tomli_w.dumps(keys.agreement)),
        NorthChoice(keys.pooling.north, keys.pooling.turns_deg),
    )


def _named_file(folder: Path, name: str) -> Path:
    """A file in the folder. One that came from someone else must not lead to the user's other files, or to a server."""
    written = PureWindowsPath(name)  # which takes either slash
    on_the_way = (folder.joinpath(*written.parts[:depth]) for depth in range(1, len(written.parts) + 1))
    if written.anchor or ".." in written.parts or any(path.is_symlink() for path in on_the_way):
        raise DiplineError(f"The file '{name}' must lie in the campaign's folder, be named from there, and be no link.")
    return folder.joinpath(*written.parts)


def _logo_png(path: Path) -> str:
    try:
        content = path.read_bytes() if path.is_file() and path.stat().st_size <= _LARGEST_BYTES else b""
    except OSError as error:
        raise DiplineError(f"Cannot read the logo {path.name}: {error.strerror}.") from error
    if not content.startswith(_PNG_SIGNATURE):
        raise DiplineError(f"The logo {path.name} is missing, or is no PNG of at most {_LARGEST_BYTES // 10**6} MB.")
    return base64.b64encode(content).decode()


def _model_in(folder: Path, model: Path) -> str:
    """The model's path from the folder. One from elsewhere is copied there, and replaces no other file."""
    if model.resolve().is_relative_to(folder.resolve()):
        return model.resolve().relative_to(folder.resolve()).as_posix()
    if not model.is_file():
        raise DiplineError(f"There is no model file {model}.")
    copies = (folder / (model.name if number == 1 else f"{model.stem}-{number}{model.suffix}") for number in count(1))
    unlinked = (path for path in copies if not path.is_symlink())
    copy = next(path for path in unlinked if not path.exists() or filecmp.cmp(path, model, shallow=False))
    with replacing(copy) as scratch:
        shutil.copyfile(model, scratch)
    return copy.name
