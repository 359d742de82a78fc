"""The JSON forms of the SDK's types."""

import base64
import dataclasses
import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .batch import Port, Stage
from .results import File, Result, Table
from .trials import Design, Factor

_KINDS = {"b": "boolean", "i": "integer", "u": "integer", "f": "real"}
_DTYPES: dict[str, type] = {"boolean": np.bool_, "integer": np.int64}


def plain(value: Any) -> Any:
    """Reduce a value to what json.dumps takes."""
    if isinstance(value, Result):
        return plain({**vars(value), "values": _values(value.values)})
    if isinstance(value, Table):
        return {"name": value.name, "title": value.title, "columns": [_column(*c) for c in value.columns.items()]}
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        return plain(value.item())
    if hasattr(value, "__array__"):
        return plain(np.ravel(value).tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _values(values: Mapping[str, float | None]) -> list[dict[str, Any]]:
    for name, x in values.items():
        if x is not None and not math.isfinite(x):
            raise ValueError(f'the value "{name}" is {x}; give None where there is no number')
    return [{"name": name, "value": float(x)} for name, x in values.items() if x is not None]


def _column(name: str, cells: ArrayLike) -> dict[str, Any]:
    array = np.asarray(cells)
    if array.ndim != 1:
        raise ValueError(f'the column "{name}" has the shape {array.shape}, and must have one dimension')
    if array.dtype.kind == "O" and all(cell is None or isinstance(cell, numbers.Real) for cell in array):
        array = array.astype(np.float64)  # None becomes NaN
    if array.dtype.kind not in _KINDS:
        return {"name": name, "kind": "text", "texts": ["" if cell is None else str(cell) for cell in array]}
    return {"name": name, "kind": _KINDS[array.dtype.kind], "numbers": plain(array.astype(np.float64))}


def table(data: dict[str, Any]) -> Table:
    columns: dict[str, ArrayLike] = {}
    for c in data["columns"] or ():
        if c["kind"] == "text":
            columns[c["name"]] = np.array(c.get("texts", ()), str)
            continue
        cells = np.array(c.get("numbers", ()), np.float64)
        columns[c["name"]] = cells if np.isnan(cells).any() else cells.astype(_DTYPES.get(c["kind"], np.float64))
    return Table(data["name"], columns, data.get("title", ""))


def result(data: dict[str, Any]) -> Result:
    """Read another call's result, less its figures."""
    return Result(
        values={v["name"]: v["value"] for v in data.get("values", ())},
        findings=data.get("findings", []),
        tables=[table(t) for t in data.get("tables", ())],
        files=[File(f["name"], base64.b64decode(f["data"] or ""), f.get("title", "")) for f in data.get("files", ())],
        ranking=data.get("ranking", ()),
    )


def stage(data: dict[str, Any]) -> Stage:
    ports = {side: [Port(**port) for port in data.get(side, ())] for side in ("observations", "actions")}
    return Stage(**(data | ports))


def design(data: dict[str, Any]) -> Design:
    return Design([Factor(**f) for f in data["factors"] or ()], data["choices"], data["max_steps"])
