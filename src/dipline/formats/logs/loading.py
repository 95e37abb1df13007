"""From an image in a file and what the user says about it, to an image log."""

from dipline.formats.header_items import header_in
from dipline.formats.logs.channels import ImageChannel
from dipline.formats.logs.header_values import parameters_named
from dipline.formats.logs.hole_curves import CurveDepthScale
from dipline.formats.logs.resolving import ResolvedOptions
from dipline.geometry.arrays import Floats
from dipline.image_log import Curve, ImageLog, LogOptions
from dipline.progress import Progress, no_progress


def load_image(image: ImageChannel, options: LogOptions, progress: Progress = no_progress) -> ImageLog:
    """Raises MissingInformationError, for all that is missing at once, or DiplineError for what cannot be right."""
    resolved = ResolvedOptions(image, options)
    geometry = resolved.geometry()
    progress(1.0)
    return ImageLog(
        name=image.name,
        values=image.levels[1],
        geometry=geometry,
        kind=image.kind,
        high_is=resolved.values["high_is"].value,
        high_is_known=resolved.high_is_known,
        unit=image.unit,
        well=resolved.values["well"].value or "",
        synthetic=any(item.value.upper() == "YES" for item in parameters_named(image, ["SYNTHETIC"])),
        colours=image.colour_levels.get(1),
        pyramid={factor: level for factor, level in image.levels.items() if factor > 1},
        colour_pyramid={factor: level for factor, level in image.colour_levels.items() if factor > 1},
        curves=_curves(image, resolved.depth_scale),
        notes=(*image.notes, *resolved.notes),
        sources={name: each.source for name, each in resolved.values.items()},
        stated_header=header_in(image.parameters),
    )


def _curves(image: ImageChannel, depth_scale: CurveDepthScale) -> tuple[Curve, ...]:
    """The file's ordinary curves, at depths in metres. Those on one depth column share one array."""
    curves = []
    depths_m: dict[int, Floats] = {}
    for curve in image.curves:
        if scale := depth_scale.of(curve):
            unit_m, shift_m = scale
            if id(curve.depth) not in depths_m:
                depths_m[id(curve.depth)] = curve.depth * unit_m + shift_m
            curves.append(Curve(curve.item.name, curve.item.unit, depths_m[id(curve.depth)], curve.values))
    return tuple(curves)
