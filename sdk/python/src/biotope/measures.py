"""Decorators that make a method a measure. Its name is the measure's, and its docstring the help.

Reading a measure must not change the run. Where there is no number, return None.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

Method = TypeVar("Method", bound=Callable[..., Any])


def _declare(kind: str, unit: str, raw: bool = False) -> Callable[[Method], Method]:
    def mark(method: Method) -> Method:
        about = {"name": method.__name__, "kind": kind, "unit": unit, "help": inspect.getdoc(method), "raw": raw}
        vars(method)["measure"] = about
        return method

    return mark


def gauge(unit: str = "") -> Callable[[Method], Method]:
    """A number about the whole instance: `def name(self) -> float`."""
    return _declare("gauge", unit)


def counter(unit: str = "") -> Callable[[Method], Method]:
    """A running total, which never falls: `def name(self) -> float`."""
    return _declare("counter", unit)


def per_group(unit: str = "") -> Callable[[Method], Method]:
    """An environment's number about a group, or about ALL: `def name(self, group: int) -> float`."""
    return _declare("per-group", unit)


def per_agent(unit: str = "") -> Callable[[Method], Method]:
    """A number for each agent, which can serve as fitness: `def name(self, slots: Slots) -> ArrayLike`."""
    return _declare("per-agent", unit)


def attribute(unit: str = "") -> Callable[[Method], Method]:
    """As `per_agent`, for a number whose mean says nothing, such as a position."""
    return _declare("per-agent", unit, raw=True)


def declared(plugin: type) -> list[dict[str, Any]]:
    """Describe a class's measures, in the order written."""
    members = {name: member for base in reversed(plugin.__mro__) for name, member in vars(base).items()}
    return [vars(m)["measure"] for m in members.values() if inspect.isfunction(m) and "measure" in vars(m)]
