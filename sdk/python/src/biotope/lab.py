"""The host's service to an analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _json, _wire
from ._wire import Op
from .batch import Floats, Tick, derive
from .errors import LabError, NoExport
from .params import PluginRef
from .results import Result, Table
from .roster import NONE, Slots
from .trials import Design, Lesion

RECORD_NOTHING, RECORD_MEAN, RECORD_TRACE = range(3)
"""What a trial keeps of its units' activity: nothing, each one's mean, or each one's value after every step."""

_TRIAL = np.dtype([("subject", "i4"), ("condition", "i4"), ("lesion", "i4"), ("key", "u8")], align=True)


@dataclass(frozen=True)
class Subject:
    """An agent apart from its world, as it is tested."""

    id: int
    group: str
    brain: dict[str, Any]
    senses: dict[str, Any]
    genome: str = ""  # in base64


class Trial(NamedTuple):
    """One subject in one condition, by their indices. Trials with the same `repeat` meet the same chance."""

    subject: int
    condition: int
    repeat: int = 0
    lesion: int = -1  # intact


@dataclass(frozen=True)
class Outcomes:
    """An entry for each trial, in order."""

    choices: NDArray[np.int32]  # an index into `Design.choices`, or UNDECIDED
    steps: NDArray[np.int32]  # the reaction time
    activity: list[Floats]


@dataclass(frozen=True)
class Earlier:
    """The result of another of the scenario's analyses, less its figures."""

    name: str
    plugin: str
    group: str
    result: Result


def ask(channel: _wire.Channel, op: Op, *arguments: bytes) -> _wire.Reader:
    """Call the host, and return its results."""
    channel.send(b"".join((_wire.word(op), *arguments)))
    reply = channel.receive()
    if reply.word() == Op.FAIL:
        failure = reply.json()
        raise (NoExport if failure.get("no_export") else LabError)(failure["message"])
    return reply


class Lab:
    """Reads the population and runs trials, for the length of one call of `analyze`, on that call's thread."""

    def __init__(self, channel: _wire.Channel, tick: Tick, final: bool, agents: Slots) -> None:
        self._channel = channel
        self.tick = tick
        """The step just ended, and the analysis's randomness for it."""
        self.final = final
        """Whether the run is over."""
        self.agents = agents
        """The living of the analysis's group, or of all groups, by id. There may be none."""

    def column(self, name: str, slots: ArrayLike | None = None) -> NDArray[np.float64]:
        """Read one of the environment's per-agent measures, by default for `agents`."""
        return ask(self._channel, Op.LAB_COLUMN, _wire.blob(name.encode()), self._slots(slots)).array(np.float64)

    def export(self, name: str, slot: int = NONE, rows: ArrayLike = ()) -> Floats:
        """Ask an agent's brain, and then the environment, for a named array or function. May raise NoExport."""
        return ask(self._channel, Op.LAB_EXPORT, _wire.blob(name.encode()), _wire.word(slot), _wire.rows(rows)).rows()

    def earlier(self) -> list[Earlier]:
        """The results of the analyses before this one at this step, oldest first."""
        named = ask(self._channel, Op.LAB_EARLIER).json() or ()
        return [Earlier(n["name"], n["plugin"], n.get("group", ""), _json.result(n["result"])) for n in named]

    def history(self) -> Table:
        """This analysis's values at earlier steps: a column "step", and one for each value."""
        return _json.table(ask(self._channel, Op.LAB_HISTORY).json())

    def subjects(self, slots: ArrayLike | None = None) -> list[Subject]:
        """Copy agents for testing, by default `agents`."""
        return [Subject(**s) for s in ask(self._channel, Op.LAB_SUBJECTS, self._slots(slots)).json() or ()]

    def load(self, path: str) -> list[Subject]:
        """Read a saved agent or population."""
        return [Subject(**s) for s in ask(self._channel, Op.LAB_LOAD, _wire.blob(path.encode())).json() or ()]

    def design(self, apparatus: PluginRef, subject: Subject) -> Design:
        """Describe an apparatus, as it is set up for a subject."""
        return _json.design(ask(self._channel, Op.LAB_DESIGN, _wire.as_json(apparatus), _wire.as_json(subject)).json())

    def units(self, apparatus: PluginRef, subject: Subject) -> list[str]:
        """Name a subject's units."""
        return list(ask(self._channel, Op.LAB_UNITS, _wire.as_json(apparatus), _wire.as_json(subject)).json() or ())

    def run(
        self,
        apparatus: PluginRef,
        subjects: Sequence[Subject],
        conditions: ArrayLike,
        trials: Sequence[Trial],
        lesions: Sequence[Lesion] = (),
        record: int = RECORD_NOTHING,
    ) -> Outcomes:
        """Run a block of trials on all workers. List a subject's trials together: they share its weights.

        `conditions` has a row a condition and a column a factor. A trial's randomness comes from the lab's
        key, its condition and its repeat, so subjects and lesions are compared on equal terms.
        """
        block = np.zeros(len(trials), _TRIAL)
        block["subject"], block["condition"], repeats, block["lesion"] = np.array(trials, np.int64).reshape(-1, 4).T
        by_condition = derive(np.array([self.tick.key], np.uint64), block["condition"].astype(np.uint64))
        block["key"] = derive(by_condition, repeats.astype(np.uint64))
        setting = _wire.as_json(apparatus), _wire.as_json(subjects), _wire.rows(conditions), _wire.lesions(lesions)
        reply = ask(self._channel, Op.LAB_RUN, *setting, _wire.blob(block.tobytes()), _wire.word(record))
        return Outcomes(reply.array(np.int32), reply.array(np.int32), reply.lists(np.float32))

    def _slots(self, slots: ArrayLike | None) -> bytes:
        return _wire.array(self.agents if slots is None else slots, np.int32)
