"""What an analysis returns. Figures are descriptions: the host draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Value:
    """Declares one of an analysis's headline values. A pooled one comes from `summarize`."""

    name: str
    help: str
    unit: str = ""
    pooled: bool = False


@dataclass
class Table:
    """A row an observation and a column a variable. NaN or None is an empty cell. With a title it is in the report."""

    name: str
    columns: Mapping[str, ArrayLike]
    title: str = ""


@dataclass
class Axis:
    """It fits the data, unless `min` is below `max`. `names` are categories at 0, 1, 2 and so on."""

    label: str = ""
    min: float = 0
    max: float = 0
    names: Sequence[str] = ()
    log: bool = False
    reversed: bool = False
    hidden: bool = False


@dataclass
class Series:
    """Marks at (x[i], y[i]). `low` and `high` make a band or error bars; `dx` and `dy` arrows or headings."""

    mark: Literal["line", "points", "bars", "arrows", "edges", "text"]
    x: ArrayLike
    y: ArrayLike
    name: str = ""  # in the legend
    low: ArrayLike = ()
    high: ArrayLike = ()
    dx: ArrayLike = ()
    dy: ArrayLike = ()
    labels: Sequence[str] = ()
    ids: ArrayLike = ()  # in a scene, the agents that a click inspects
    color: int = 0  # a place in the palette from 1, or -1 for grey; 0 lets the host choose
    weight: Literal[-1, 0, 1] = 0  # faint, normal or bold


@dataclass
class Rule:
    """A dashed reference line, such as the level of chance."""

    at: float
    label: str = ""
    vertical: bool = False


@dataclass
class Cells:
    """A grid of colours, row by row from the least y, over [x0, x1] by [y0, y1] or else centred on whole numbers."""

    width: int
    values: ArrayLike
    label: str = ""
    scale: Literal["", "diverging", "categorical"] = ""
    min: float = 0
    max: float = 0
    x0: float = 0
    x1: float = 0
    y0: float = 0
    y1: float = 0


@dataclass
class Panel:
    """One pair of axes. Its cells are drawn first, then its rules, then each series."""

    series: Sequence[Series] = ()
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    title: str = ""
    rules: Sequence[Rule] = ()
    cells: Cells | None = None
    square: bool = False


@dataclass
class Figure:
    """One or more panels under one title."""

    name: str
    title: str
    panels: Sequence[Panel]
    caption: str = ""
    columns: int = 0


@dataclass
class File:
    """Any other output."""

    name: str
    data: bytes
    title: str = ""


@dataclass
class Result:
    """What an analysis found. Names in it are of letters, digits, '-' and '_'."""

    values: dict[str, float | None] = field(default_factory=dict)  # as declared; None where there is no number
    findings: list[str] = field(default_factory=list)  # paragraphs for the report
    tables: list[Table] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    ranking: ArrayLike = ()  # agents' ids, best first, for later analyses
