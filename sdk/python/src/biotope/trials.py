"""The terms of trials and lesions, which analyses share with environments and brains."""

from collections.abc import Sequence
from dataclasses import dataclass

from .batch import Floats

UNDECIDED = -1
"""The choice of a trial that is not over, or that ran out of steps."""


@dataclass(frozen=True)
class Factor:
    """One thing that differs between conditions."""

    name: str
    levels: Sequence[float]


@dataclass(frozen=True)
class Design:
    """What an apparatus's trials can be set to, and how they can end."""

    factors: Sequence[Factor]
    choices: Sequence[str]
    max_steps: int


@dataclass(frozen=True)
class Hold:
    """Fixes one component of a brain's activity: a unit, or a direction of length 1."""

    unit: int
    value: float
    direction: Floats | None = None

    def apply(self, activity: Floats) -> None:
        """Change one agent's activity u in place, to u + (value - u.d) d."""
        if self.direction is None:
            activity[self.unit] = self.value
        else:
            activity += (self.value - activity @ self.direction) * self.direction


Lesion = Sequence[Hold]
"""Holds, applied in order. An empty lesion leaves the brain intact."""
