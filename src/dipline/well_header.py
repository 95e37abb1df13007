"""What is known of a well besides its logs: whose it is, where it is, and who logged it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WellHeader:
    """Text that is not known is "", and a number is None. Dates are written as 2026-03-31.

    `easting_m`, `northing_m` and `elevation_m` are those of the collar, which is where measured depth is 0, in the
    coordinate system `grid`. `datum` says what the collar is, such as "ground level" or "KB".
    `logo_png` is a PNG picture in Base64.
    """

    well: str = ""
    client: str = ""
    site: str = ""
    easting_m: float | None = None
    northing_m: float | None = None
    elevation_m: float | None = None
    grid: str = ""
    datum: str = ""
    total_depth_m: float | None = None
    drilled: str = ""
    logged: str = ""
    interpreted: str = ""
    tool: str = ""
    contractor: str = ""
    interpreter: str = ""
    logo_png: str = ""
