"""Write Biotope plugins in Python: subclass a role, and pass the class to `serve`."""

from ._server import serve
from .batch import Batch, Floats, Group, Port, Setup, Stage, Tick
from .errors import Invalid, LabError, NoExport
from .lab import RECORD_MEAN, RECORD_NOTHING, RECORD_TRACE, Earlier, Lab, Outcomes, Subject, Trial
from .measures import attribute, counter, gauge, per_agent, per_group
from .params import ColumnName, FilePath, PluginRef, param
from .results import Axis, Cells, Figure, File, Panel, Result, Rule, Series, Table, Value
from .roles import Analysis, Brain, Environment, Evolution, Replacement
from .roster import ALL, NONE, Column, Event, Roster, Slots
from .trials import UNDECIDED, Design, Factor, Hold, Lesion

__all__ = [
    "ALL",
    "NONE",
    "RECORD_MEAN",
    "RECORD_NOTHING",
    "RECORD_TRACE",
    "UNDECIDED",
    "Analysis",
    "Axis",
    "Batch",
    "Brain",
    "Cells",
    "Column",
    "ColumnName",
    "Design",
    "Earlier",
    "Environment",
    "Event",
    "Evolution",
    "Factor",
    "Figure",
    "File",
    "FilePath",
    "Floats",
    "Group",
    "Hold",
    "Invalid",
    "Lab",
    "LabError",
    "Lesion",
    "NoExport",
    "Outcomes",
    "Panel",
    "PluginRef",
    "Port",
    "Replacement",
    "Result",
    "Roster",
    "Rule",
    "Series",
    "Setup",
    "Slots",
    "Stage",
    "Subject",
    "Table",
    "Tick",
    "Trial",
    "Value",
    "attribute",
    "counter",
    "gauge",
    "param",
    "per_agent",
    "per_group",
    "serve",
]
