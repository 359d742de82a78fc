"""Parameters: a dataclass, from which the host gets validation, help and docs."""

import dataclasses
import typing
from collections.abc import Mapping
from typing import Any, Literal, NewType, TypeVar

T = TypeVar("T")

FilePath = NewType("FilePath", str)
"""A file or folder that exists, or "". The host makes it absolute, reading it relative to the scenario."""

ColumnName = NewType("ColumnName", str)
"""One of the environment's per-agent measures, or "". An evolution's first is its fitness."""


@dataclasses.dataclass(frozen=True)
class PluginRef:
    """Another plugin with its parameters, as in `{ plugin = "mini-world", max_steps = 50 }`."""

    name: str
    params: Mapping[str, Any] = dataclasses.field(default_factory=dict)


def param(
    default: T,
    help: str = "",
    *,
    min: float | None = None,
    max: float | None = None,
    above: float | None = None,
    unit: str = "",
    source: str = "",
    live: bool = False,
    inherit: bool = False,
    role: str = "",
) -> T:
    """Declare a dataclass field with help and bounds. A field with no default is required.

    A field is a bool, int, float, str, Literal of strings, FilePath, ColumnName, PluginRef or dataclass,
    or a list of one of those. `min` and `max` are inclusive, and `above` is an exclusive lower bound.
    A `live` one may change in mid-run, through `reconfigure`. `inherit` marks an environment's setting that
    saved agents carry with them. `role` is the role that a PluginRef must have.
    """
    about = {"help": help, "min": min, "max": max, "above": above, "unit": unit, "source": source}
    about |= {"live": live, "inherit": inherit, "role": role}
    return dataclasses.field(default_factory=lambda: default, metadata=about)


_TYPES: dict[Any, str] = {
    bool: "bool",
    int: "int",
    float: "float",
    str: "text",
    FilePath: "path",
    ColumnName: "column",
    PluginRef: "plugin",
}


def schema(params: Any) -> list[dict[str, Any]]:
    """Describe a dataclass's fields to the host."""
    hints = typing.get_type_hints(params)
    return [_describe(field, hints[field.name]) for field in dataclasses.fields(params)]


def _describe(field: dataclasses.Field[Any], hint: Any) -> dict[str, Any]:
    about = {"name": field.name, **field.metadata}
    if typing.get_origin(hint) is list:
        about["list"], hint = True, typing.get_args(hint)[0]
    if typing.get_origin(hint) is Literal:
        about |= {"type": "text", "choices": typing.get_args(hint)}
    elif hint in _TYPES:
        about["type"] = _TYPES[hint]
    elif dataclasses.is_dataclass(hint):
        about |= {"type": "table", "fields": schema(hint)}
    else:
        raise TypeError(f"the parameter {field.name} cannot be a {hint}; help(biotope.param) lists the types")
    if field.default_factory is not dataclasses.MISSING:
        about["default"] = _encode(field.default_factory())
    elif field.default is not dataclasses.MISSING:
        about["default"] = _encode(field.default)
    else:
        about["required"] = True
    return about


def _encode(value: Any) -> Any:
    if isinstance(value, PluginRef):
        return {"plugin": value.name, **value.params}
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {key: _encode(item) for key, item in vars(value).items()}
    return value


def decode(hint: Any, value: Any) -> Any:
    """Make a value of the type `hint` from the host's resolved one."""
    if typing.get_origin(hint) is list:
        return [decode(typing.get_args(hint)[0], item) for item in value]
    if hint is PluginRef:
        return PluginRef(value["plugin"], {key: item for key, item in value.items() if key != "plugin"})
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        hints = typing.get_type_hints(hint)
        return hint(**{key: decode(hints[key], item) for key, item in value.items()})
    return value
