"""What is known of a well besides its logs: whose it is, where it is, and who logged it."""

from dataclasses import dataclass, field, replace

HEADER_LABELS = {
    "well": "Hole",
    "client": "Client",
    "site": "Site",
    "easting_m": "Collar easting",
    "northing_m": "Collar northing",
    "elevation_m": "Collar elevation",
    "grid": "Grid",
    "convergence_deg": "Grid convergence",
    "datum": "Depth datum",
    "total_depth_m": "Total depth",
    "drilled": "Date drilled",
    "logged": "Date logged",
    "interpreted": "Date interpreted",
    "tool": "Tool",
    "contractor": "Contractor",
    "interpreter": "Interpreter",
}
"""What each field but the logo is called."""
LENGTH_FIELDS = ("easting_m", "northing_m", "elevation_m", "total_depth_m")
NUMBER_FIELDS = (*LENGTH_FIELDS, "convergence_deg")
DATE_FIELDS = ("drilled", "logged", "interpreted")


@dataclass(frozen=True)
class WellHeader:
    """Text that is not known is "", and a number is None. A date is as 2026-03-31, unless it was ambiguous.

    `easting_m`, `northing_m` and `elevation_m` are those of the collar, which is where measured depth is 0, in the
    coordinate system `grid`. `datum` says what the collar is, such as "ground level" or "KB".
    `convergence_deg` is how far east of true north that grid's north lies. `logo_png` is a PNG picture in Base64.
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
    logo_png: str = field(default="", repr=False)
    convergence_deg: float | None = None

    def updated(self, other: "WellHeader") -> "WellHeader":
        """This header with whatever another one knows in place of its own."""
        return replace(self, **{name: value for name, value in vars(other).items() if value not in ("", None)})
