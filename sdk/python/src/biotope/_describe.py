"""What the host is told of a plugin's class."""

import functools
import hashlib
import inspect
import os
import sys
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from . import measures, params
from .errors import Invalid
from .roles import Analysis, Brain, Environment, Evolution, Plugin
from .roster import Column

# Each optional interface, and the methods that make it up.
_INTERFACES = {
    "observe": ("observe",),
    "advance": ("advance",),
    "pick": ("pick",),
    "footprints": ("footprints",),
    "trials": ("design", "begin", "choices"),
    "births": ("born",),
    "genome": ("encode", "decode"),
    "probe": ("units", "read", "clamp"),
    "summarize": ("summarize",),
    "snapshot": ("save", "restore"),
    "exports": ("export",),
    "scene": ("scene",),
    "reconfigure": ("reconfigure",),
}


def params_type(plugin: type[Plugin]) -> Any:
    """The dataclass of the constructor's second argument, or None if it has only one."""
    names = list(inspect.signature(plugin).parameters)
    if len(names) < 2:
        return None
    hints = typing.get_type_hints(plugin.__init__)
    if names[1] not in hints:
        raise TypeError(f"{plugin.__name__}.__init__ must annotate {names[1]} with its dataclass")
    return hints[names[1]]


def interfaces(plugin: type[Plugin]) -> list[str]:
    role, offered = _role(plugin), []
    for interface, methods in _INTERFACES.items():
        own = [m for m in methods if hasattr(role, m) and getattr(plugin, m) is not getattr(role, m)]
        if 0 < len(own) < len(methods):
            raise TypeError(f"{plugin.__name__} has {' and '.join(own)}, so it needs all of {', '.join(methods)}")
        if own or (interface == "snapshot" and plugin.keep):
            offered.append(interface)
    return offered


def _role(plugin: type[Plugin]) -> type:
    for role in (Environment, Brain, Evolution, Analysis):
        if role in plugin.__mro__:
            return role
    raise TypeError(f"{plugin.__name__} must subclass Environment, Brain, Evolution or Analysis")


def info(plugin: type[Plugin]) -> dict[str, Any]:
    if not hasattr(plugin, "name"):
        raise TypeError(f'{plugin.__name__} needs the name that scenarios know it by: name = "..."')
    if isinstance(plugin.keep, str):
        raise TypeError(f'{plugin.__name__}.keep must be a tuple, with its comma: keep = ("{plugin.keep}",)')
    hint, offered = params_type(plugin), interfaces(plugin)
    schema = params.schema(hint) if hint else []
    if "reconfigure" not in offered and any(field.get("live") for field in schema):
        raise TypeError(f"{plugin.__name__} has a live parameter, so it needs reconfigure")
    return {
        "name": plugin.name,
        "summary": " ".join((plugin.__doc__ or "").strip().split("\n\n")[0].split()),
        "version": plugin.version,
        "citations": plugin.citations,
        "state_version": plugin.state_version,
        "stateless": plugin.keep is not None and "snapshot" not in offered,
        "values": plugin.values if issubclass(plugin, Analysis) else (),
        "needs_probe": issubclass(plugin, Analysis) and plugin.needs_probe,
        "role": _role(plugin).__name__.lower(),
        "params": schema,
        "measures": measures.declared(plugin),
        "interfaces": offered,
    }


def check_kept(instance: Plugin) -> None:
    """Refuse now what would otherwise fail at the first checkpoint, or come back from it as another type."""
    for name in instance.keep or ():
        if not hasattr(instance, name):
            raise Invalid("", f'keep names "{name}", which the constructor does not set')
        if not isinstance(value := getattr(instance, name), Column | np.ndarray | np.generic | int | float):
            found = f'keep names "{name}", which is a {type(value).__name__}'
            raise Invalid("", f"{found}; make it a column, an array or a number, or override save and restore")


def source_hash(plugins: Sequence[type[Plugin]]) -> str:
    """Hash the plugins' files, and the imported modules beside or below them that are not installed packages."""
    own = {Path(inspect.getfile(plugin)).resolve() for plugin in plugins}
    files = set(own)

    @functools.cache  # a thousand modules lie in a few folders
    def depth(folder: str) -> float:
        path = Path(folder).resolve()
        depths = (len(path.relative_to(o.parent).parts) for o in own if path.is_relative_to(o.parent))
        return min(depths, default=np.inf)

    for name, module in list(sys.modules.items()):
        if name.split(".")[0] == __package__ or not isinstance(file := getattr(module, "__file__", None), str):
            continue
        # A module's path spells its name, unless it lies in an environment that is kept in the folder.
        if depth(os.path.dirname(file)) <= name.count(".") + 1 and os.path.isfile(file):
            files.add(Path(file).resolve())
    digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()
