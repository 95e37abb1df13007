"""A logo, made small enough to be kept in a project."""

import base64
import io
from pathlib import Path

from PIL import Image, ImageOps

from dipline.errors import DiplineError

LOGO_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_LARGEST_SIZE = (720, 360)  # 60 by 30 mm at 300 dpi
_MOST_PIXELS = 50_000_000


def read_logo(path: Path) -> str:
    """The picture, scaled down if it is large, as the PNG in Base64 that `WellHeader.logo_png` holds."""
    try:
        with Image.open(path, formats=_FORMATS) as picture:
            if picture.width * picture.height > _MOST_PIXELS:
                raise Image.DecompressionBombError
            upright = ImageOps.exif_transpose(picture)
            # Converting would clip 16 bits to white.
            logo = (upright.point(lambda value: value / 257) if "16" in upright.mode else upright).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise DiplineError(f"{path.name} has more than {_MOST_PIXELS:,} pixels, the limit for a logo.") from error
    except (OSError, ValueError, SyntaxError) as error:
        reason = getattr(error, "strerror", None) or f"it is not a whole picture in {', '.join(_FORMATS)}"
        raise DiplineError(f"Cannot read the logo {path}: {reason}.") from error
    logo.thumbnail(_LARGEST_SIZE, Image.Resampling.LANCZOS)
    logo.info.clear()
    png = io.BytesIO()
    logo.save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode("ascii")
