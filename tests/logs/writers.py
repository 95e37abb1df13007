"""One image log, saved in each format and direction that Dipline opens."""

from dataclasses import dataclass, field

import numpy as np
from dliswriter import AttrSetup, DLISFile
from PIL import Image

METRES = {"m": 1.0, "ft": 0.3048, "F": 0.3048, "0.1 in": 0.00254, ".1IN": 0.00254}


@dataclass(frozen=True)
class Sample:
    """`values` has the shallowest row first and NaN for gaps. `curves` maps a name to its unit and values."""

    values: np.ndarray
    top_m: float = 1524.0
    step_m: float = 0.00508
    diameter_m: float = 0.2159
    investigation_m: float = 0.0127
    name: str = "IMG"
    unit: str = "ohm.m"
    curves: dict = field(default_factory=dict)

    def table(self, depth_unit, upward, null):
        """Depths, image rows and curves, as a file has them."""
        order = slice(None, None, -1 if upward else 1)
        depth = (self.top_m + self.step_m * np.arange(len(self.values))) / METRES[depth_unit]
        curves = {name: np.nan_to_num(values, nan=null)[order] for name, (_, values) in self.curves.items()}
        return depth[order], np.nan_to_num(self.values, nan=null)[order], curves


def made_up(rows=40, columns=16, **changes):
    """Whole numbers, which every format keeps exactly, and a pad gap."""
    values = np.random.default_rng(7).integers(1, 4000, (rows, columns)).astype(np.float32)
    values[3:9, 2:4] = np.nan
    return Sample(values, **changes)


def write_las(path, sample, depth_unit="m", upward=False, version="2.0", wrap=False, naming="{name}[{index}]"):
    """LAS 3 is written with commas. `naming` may use {index}, from 0, or {number}, from 1."""
    depth, values, curves = sample.table(depth_unit, upward, -999.25)
    delimiter = "," if version == "3.0" else " "
    well = "WELL. WELL : TEST-1" if version == "1.2" else "WELL. TEST-1 : Well"
    header = ["~Version", f"VERS. {version} :", f"WRAP. {'YES' if wrap else 'NO'} :"]
    header += ["DLM. COMMA :"] * (version == "3.0")
    header += ["~Well", f"STRT.{depth_unit} {depth[0]:.6f} :", f"STOP.{depth_unit} {depth[-1]:.6f} :"]
    header += [f"STEP.{depth_unit} {depth[1] - depth[0]:.6f} :", "NULL. -999.25 :", well]
    header += ["~Log_Parameter" if version == "3.0" else "~Parameter"]
    header += [f"BS.mm {sample.diameter_m * 1000:.6g} : Bit size", f"DOI.mm {sample.investigation_m * 1000:.6g} :"]
    header += ["~Log_Definition" if version == "3.0" else "~Curve", f"DEPT.{depth_unit} : Depth"]
    for index in range(values.shape[1]):
        header.append(f"{naming.format(name=sample.name, index=index, number=index + 1)}.{sample.unit} :")
    header += [f"{name}.{unit} :" for name, (unit, _) in sample.curves.items()]
    header += ["~Log_Data | Log_Definition" if version == "3.0" else "~ASCII"]
    with path.open("w") as stream:
        stream.write("\n".join(header) + "\n")
        for at, row in zip(depth, np.column_stack([values, *curves.values()]), strict=True):
            cells = [f"{value:.9g}" for value in row]
            if wrap:
                lines = [delimiter.join(cells[start : start + 7]) for start in range(0, len(cells), 7)]
                stream.write("\n".join([f"{at:.6f}", *lines]) + "\n")
            else:
                stream.write(delimiter.join([f"{at:.6f}", *cells]) + "\n")
    return path


def write_wide_csv(path, sample, depth_unit="m", upward=False):
    """Gaps are blank cells."""
    depth, values, _ = sample.table(depth_unit, upward, np.nan)
    names = [f"{sample.name}_{index + 1} ({sample.unit})" for index in range(values.shape[1])]
    lines = [",".join([f"Depth ({depth_unit})", *names])]
    for at, row in zip(depth, values, strict=True):
        lines.append(",".join([f"{at:.6f}", *("" if np.isnan(value) else f"{value:.9g}" for value in row)]))
    path.write_text("\n".join(lines) + "\n")
    return path


def write_long_csv(path, sample, depth_unit="ft", upward=False):
    """Techlog's layout."""
    depth, values, _ = sample.table(depth_unit, upward, -9999)
    lines = [f"wellName,datasetName,TDEP,{sample.name}", f",,{depth_unit},{sample.unit}"]
    lines += [f"TEST-1,Run 1,{at:.6f},{value:.9g}" for at, row in zip(depth, values, strict=True) for value in row]
    path.write_text("\n".join(lines) + "\n")
    return path


def write_wellcad(path, sample, depth_unit="m", upward=False):
    """Each column is labelled with the azimuth of its centre."""
    depth, values, _ = sample.table(depth_unit, upward, -999)
    columns = values.shape[1]
    lines = [",".join(["Depth", *(f"{360 * (index + 0.5) / columns:.4f} deg" for index in range(columns))])]
    lines += [depth_unit + ", " * columns]
    lines += [",".join([f"{at:.6f}", *(f"{v:.9g}" for v in row)]) for at, row in zip(depth, values, strict=True)]
    path.write_text("\n".join(lines) + "\n")
    return path


def write_tiff(path, sample):
    Image.fromarray(np.nan_to_num(sample.values, nan=-9999).astype(np.float32)).save(path)
    return path


def write_dlis(path, sample, depth_unit="0.1 in", upward=True):
    depth, values, curves = sample.table(depth_unit, upward, -9999)
    channels = [("TDEP", depth_unit, depth), (sample.name, sample.unit, values.astype(np.float32))]
    channels += [(name, sample.curves[name][0], curve) for name, curve in curves.items()]
    parameters = [("BS", "in", sample.diameter_m / 0.0254), ("DOI", "in", sample.investigation_m / 0.0254)]
    return write_frames(path, {"MAIN": channels}, parameters)


def write_frames(path, frames, parameters=(), index_type="BOREHOLE-DEPTH", well="TEST-1"):
    """One logical file. `frames` maps a name to channels, each (name, unit, values), with the index first."""
    file = DLISFile()
    logical = file.add_logical_file()
    logical.add_origin("ORIGIN", well_name=well, file_set_number=1, creation_time="2020/01/01 00:00:00")
    for name, unit, value in parameters:
        logical.add_parameter(name, values=AttrSetup([value], units=unit))
    for frame, channels in frames.items():
        added = [
            logical.add_channel(name, data=np.ascontiguousarray(data), units=unit or None, dataset_name=f"{frame}{i}")
            for i, (name, unit, data) in enumerate(channels)
        ]
        logical.add_frame(frame, channels=added, index_type=index_type)
    file.write(path, output_chunk_size=2**22)
    return path


def geometry_options(sample, picture=False):
    """What to give for a format that holds no diameter, or no depths either."""
    given = {"diameter_m": sample.diameter_m, "investigation_m": sample.investigation_m}
    return given | {"top_m": sample.top_m, "step_m": sample.step_m} if picture else given


# For each: the file's name, the writer and its settings.
FORMATS = {
    "las2": ("a.las", write_las, {}),
    "las2-feet-upward": ("a.las", write_las, {"depth_unit": "F", "upward": True}),
    "las2-tenth-inch": ("a.las", write_las, {"depth_unit": ".1IN", "naming": "{name}{number}M"}),
    "las1.2-wrapped-upward": ("a.las", write_las, {"version": "1.2", "wrap": True, "upward": True}),
    "las3-commas": ("a.las", write_las, {"version": "3.0"}),
    "las3-commas-upward": ("a.las", write_las, {"version": "3.0", "upward": True}),
    "wide-csv": ("a.csv", write_wide_csv, {}),
    "wide-csv-feet-upward": ("a.csv", write_wide_csv, {"depth_unit": "ft", "upward": True}),
    "long-csv": ("a.csv", write_long_csv, {}),
    "long-csv-upward": ("a.csv", write_long_csv, {"upward": True}),
    "wellcad": ("a.wai", write_wellcad, {}),
    "wellcad-upward": ("a.wai", write_wellcad, {"upward": True}),
    "dlis-tenth-inch-upward": ("a.dlis", write_dlis, {}),
    "dlis-feet": ("a.dlis", write_dlis, {"depth_unit": "ft", "upward": False}),
    "tiff": ("a.tif", write_tiff, {}),
}


def save_as(form, folder, sample):
    """Write the sample as one of FORMATS. Returns the path, and the fields that `open_log` needs beside it."""
    name, write, settings = FORMATS[form]
    needed = {} if write in (write_las, write_dlis) else geometry_options(sample, picture=write is write_tiff)
    return write(folder / name, sample, **settings), needed
