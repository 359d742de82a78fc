"""The four roles. A plugin subclasses one, and overrides its abstract methods and any of the optional ones."""

import abc
import io
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .batch import Batch, Floats, Setup, Stage, Tick
from .errors import NoExport
from .lab import Lab
from .results import Panel, Result, Value
from .roster import NONE, Column, Slots
from .trials import Design, Lesion


class Plugin:
    """What the roles share. The first paragraph of a plugin's docstring is its summary.

    The constructor takes a Setup and, if the plugin has parameters, a second argument that is annotated with
    their dataclass. The host never calls one instance from two threads at once.
    """

    name: ClassVar[str]
    version: ClassVar[str] = ""
    citations: ClassVar[Sequence[str]] = ()

    keep: ClassVar[Sequence[str] | None] = None
    """The attributes that a checkpoint holds: columns, arrays and numbers. Write `keep = ()` if nothing carries
    over from step to step. With neither this nor `save` and `restore`, a run cannot be resumed."""

    state_version: ClassVar[int] = 0
    """Raise it whenever saved state changes its form. A checkpoint with another is refused."""

    def __init__(self, setup: Setup) -> None:
        pass

    def save(self) -> bytes:
        """Return the state that changes as the run goes. By default, that of the attributes in `keep`."""
        saved = io.BytesIO()
        for name in self.keep or ():
            value = getattr(self, name)
            np.save(saved, value.array if isinstance(value, Column) else value, allow_pickle=False)
        return saved.getvalue()

    def restore(self, state: bytes) -> None:
        """Put what `save` returned into a new instance, whose roster is restored already."""
        saved = io.BytesIO(state)
        for name in self.keep or ():
            old, value = getattr(self, name), np.load(saved, allow_pickle=False)
            if isinstance(old, Column):
                old[:] = value
            elif value.ndim or isinstance(old, np.ndarray):
                setattr(self, name, value)
            else:  # a number keeps its precision
                setattr(self, name, value.item() if value.dtype in (bool, np.int64, np.float64) else value[()])

    def reconfigure(self, tick: Tick, params: Any) -> None:
        """Optional. Adopt new parameters before a step. Only live ones differ."""
        raise NotImplementedError

    def export(self, name: str, slot: int, rows: Floats) -> ArrayLike:
        """Optional. Give analyses the array of that name, or apply the function of that name to the rows."""
        raise NoExport(name)

    def scene(self) -> Sequence[Panel]:
        """Optional. Picture the present state, for the live page and the report."""
        raise NotImplementedError

    def close(self) -> None:
        """Optional. Free what the instance holds."""


class Environment(Plugin, abc.ABC):
    """Owns space and bodies, what agents sense and what their actions do."""

    @abc.abstractmethod
    def stages(self) -> Sequence[Stage]:
        """List the parts of a step, in order."""

    @abc.abstractmethod
    def enter(self, batch: Batch) -> None:
        """Give bodies to the founders, and to evolution's children."""

    @abc.abstractmethod
    def act(self, batch: Batch, actions: Floats) -> None:
        """Carry out the members' actions, in order. Skip any member that an earlier one has killed."""

    def observe(self, batch: Batch) -> ArrayLike:
        """Needed by a stage with observations. Return a row for each member, and change nothing."""
        raise NotImplementedError

    def advance(self, tick: Tick) -> None:
        """Optional. End a step, after every stage."""
        raise NotImplementedError

    def pick(self, tick: Tick, stage: int) -> ArrayLike:
        """Needed by a picked stage. Return the slots of its members."""
        raise NotImplementedError

    def footprints(self, batch: Batch) -> tuple[ArrayLike, ArrayLike]:
        """Needed by a stage with places, so that agents who act one after another can think in batches.

        Return for each member the `Stage.reads` places that `observe` will look at, and the `Stage.writes`
        places that `act` may look at or change.
        """
        raise NotImplementedError

    def design(self) -> Design:
        """Optional, with `begin` and `choices`: be an apparatus, in which each slot is a trial of its own."""
        raise NotImplementedError

    def begin(self, batch: Batch, conditions: Floats) -> None:
        """Set each trial's condition: a row with a level of each factor."""
        raise NotImplementedError

    def choices(self, batch: Batch) -> ArrayLike:
        """Return each trial's index into `Design.choices`, or UNDECIDED."""
        raise NotImplementedError


class Brain(Plugin, abc.ABC):
    """The controllers of one group. The constructor sees the ports in `Setup.stages`."""

    @abc.abstractmethod
    def think(self, batch: Batch, observations: Floats) -> ArrayLike:
        """Return a row of actions for each member. One member's must not depend on who else is in the batch."""

    def born(self, batch: Batch, parents: Slots) -> None:
        """Optional. Make a controller for each member, in order: a parent may be an earlier member.

        `parents` has a row of two slots for each, either of which may be NONE. With two parents cross and
        mutate, with one copy and mutate, and with none start from scratch.
        """
        raise NotImplementedError

    def encode(self, slot: int) -> bytes:
        """Optional, with `decode`: return an agent's genome, so that it can be saved and tested."""
        raise NotImplementedError

    def decode(self, genome: bytes, slots: Slots) -> None:
        """In place of `born`, give every slot the one genome, at rest and with no lesion."""
        raise NotImplementedError

    def units(self, slot: int) -> Sequence[str]:
        """Optional, with `read` and `clamp`: name an agent's units, so that they can be recorded and lesioned."""
        raise NotImplementedError

    def read(self, slots: Slots) -> ArrayLike:
        """Return a row for each slot: the present activity of its units."""
        raise NotImplementedError

    def clamp(self, slots: Slots, lesions: Sequence[Lesion]) -> None:
        """Give each slot its lesion, at once and after every update, until its next `born` or `decode`."""
        raise NotImplementedError


class Replacement(NamedTuple):
    """One birth, one death, or both. With no parent the child starts from scratch."""

    replaced: int = NONE
    parent: int = NONE
    mate: int = NONE
    childless: bool = False


class Evolution(Plugin, abc.ABC):
    """Decides who breeds and who is replaced. The brain does the breeding."""

    @abc.abstractmethod
    def select(self, candidates: Batch, fitness: NDArray[np.float64]) -> Sequence[Replacement]:
        """End a step. `fitness` is the measure named by the first ColumnName parameter, or is empty."""


class Analysis(Plugin, abc.ABC):
    """Measures a population, or experiments on copies of it."""

    values: ClassVar[Sequence[Value]] = ()
    keep: ClassVar[Sequence[str] | None] = ()
    """An analysis is taken to carry nothing from call to call, unless this names something."""

    needs_probe: ClassVar[bool] = False
    """Whether it records or lesions units, so that a brain without a probe is refused before the run."""

    @abc.abstractmethod
    def analyze(self, lab: Lab) -> Result:
        """Called at the end of the run, and at the steps that the scenario's `every` and `at` name."""

    def summarize(self, runs: int, read: Callable[[int], Result]) -> Result:
        """Optional. Pool the final results of replicates, which `read` loads by their number from 0."""
        raise NotImplementedError
