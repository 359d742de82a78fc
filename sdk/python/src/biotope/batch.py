"""What a plugin is built with, and the batches that it is called with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .errors import Invalid
from .roster import Roster, Slots

Floats = NDArray[np.float32]
"""Observations, actions and the like: a row for each member of a batch."""

UNBOUNDED = float(np.finfo(np.float32).max)


def _constant(n: int) -> NDArray[np.uint64]:
    """NumPy would make a scalar into such an array at every use, which takes longer than a small batch's arithmetic."""
    return np.array(n, np.uint64)


_ONE, _GAMMA, _LAST_SHIFT, _SPARE_BITS = map(_constant, (1, 0x9E3779B97F4A7C15, 31, 64 - 53))
_MIXES = (_constant(30), _constant(0xBF58476D1CE4E5B9)), (_constant(27), _constant(0x94D049BB133111EB))


@dataclass(frozen=True)
class Port:
    """A named part of an agent's row of observations or actions. Ports lie end to end in a row."""

    name: str
    shape: Sequence[int] = ()
    min: float = -UNBOUNDED
    max: float = UNBOUNDED
    encoding: str = ""

    def __post_init__(self) -> None:
        # JSON has no infinity.
        object.__setattr__(self, "min", max(float(self.min), -UNBOUNDED))
        object.__setattr__(self, "max", min(float(self.max), UNBOUNDED))

    @property
    def size(self) -> int:
        """How many numbers it holds."""
        return math.prod(self.shape)


@dataclass(frozen=True)
class Stage:
    """One part of a step. If it has ports, its members need brains."""

    name: str
    observations: Sequence[Port] = ()
    actions: Sequence[Port] = ()
    help: str = ""
    groups: Sequence[int] = ()  # who takes part; empty for everyone
    picked: bool = False  # members come from `pick`
    places: int = 0  # with `reads` and `writes`, the sizes for `footprints`
    reads: int = 0
    writes: int = 0

    @property
    def inputs(self) -> int:
        """The width of a row of observations."""
        return sum(port.size for port in self.observations)

    @property
    def outputs(self) -> int:
        """The width of a row of actions."""
        return sum(port.size for port in self.actions)

    def find(self, name: str) -> slice:
        """The columns of the named port in a row. Raises Invalid if there is none."""
        for ports in (self.observations, self.actions):
            start = 0
            for port in ports:
                if port.name == name:
                    return slice(start, start + port.size)
                start += port.size
        raise Invalid("", f'it needs a port "{name}", which the stage "{self.name}" does not have')

    def action_bounds(self) -> tuple[Floats, Floats]:
        """The least and the most that each number in a row of actions may be."""
        bounds = np.array([(p.min, p.max) for p in self.actions for _ in range(p.size)], np.float32).reshape(-1, 2)
        return bounds[:, 0], bounds[:, 1]


@dataclass(frozen=True)
class Group:
    """One of the scenario's groups of agents."""

    name: str
    count: int  # of founders
    has_brain: bool


@dataclass(frozen=True)
class Setup:
    """What a constructor is given. No agent has entered yet. Validation also builds, so be quick."""

    rng: np.random.Generator  # for what is made once, such as a landscape; it is not saved in checkpoints
    roster: Roster
    groups: Sequence[Group] = ()
    stages: Sequence[Stage] = ()  # for a brain: the environment's, by `Batch.stage`


@dataclass
class Tick:
    """The moment of a call, with randomness that no other call gets."""

    step: int
    key: int

    def rng(self) -> np.random.Generator:
        """Start the generator of this call. In a batch, use each member's own numbers instead."""
        return np.random.default_rng(self.key)


@dataclass
class Batch(Tick):
    """The agents that one call is about. Each one's random numbers are the same however batches are cut."""

    stage: int
    slots: Slots
    roster: Roster
    _drawn: int = field(default=0, repr=False)

    def __len__(self) -> int:
        return len(self.slots)

    def agent_rng(self, slot: int) -> np.random.Generator:
        """Start one member's generator for this call. `uniform` and `normal` are far quicker."""
        return np.random.default_rng([self.key, int(self.roster.ids[slot])])

    def uniform(self, *shape: int) -> NDArray[np.float64]:
        """Fresh numbers uniform in [0, 1): an array of this shape for each member."""
        draws = np.arange(self._drawn, self._drawn + math.prod(shape), dtype=np.uint64)
        self._drawn += len(draws)
        keys = derive(np.array([self.key], np.uint64), self.roster.ids[self.slots])
        bits = derive(keys[:, None], draws) >> _SPARE_BITS
        return (bits.astype(np.float64) * 2.0**-53).reshape(len(self), *shape)

    def normal(self, *shape: int) -> NDArray[np.float64]:
        """Fresh standard normal numbers, by Box and Muller's method: an array of this shape for each member."""
        radius = np.sqrt(-2 * np.log1p(-self.uniform(*shape)))
        normal: NDArray[np.float64] = radius * np.cos(2 * np.pi * self.uniform(*shape))
        return normal


def derive(key: NDArray[np.uint64], n: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Derive a key for each number, as Go's rng.Key.With does: the nth output of SplitMix64."""
    z: NDArray[np.uint64] = key + (n + _ONE) * _GAMMA
    for shift, factor in _MIXES:
        z ^= z >> shift
        z *= factor
    z ^= z >> _LAST_SHIFT
    return z
