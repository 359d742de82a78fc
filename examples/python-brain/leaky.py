"""A brain with a genome and a probe, so that it can be evolved, saved, tested and lesioned."""

from collections.abc import Sequence
from dataclasses import dataclass

import biotope as bt
import numpy as np

GENOME_VERSION = b"\x01"


@dataclass
class Params:
    hidden: int = bt.param(8, "Number of hidden units.", min=1, max=1000)
    mutation: float = bt.param(0.05, "Standard deviation of the change in each weight at birth.", min=0, live=True)


class Leaky(bt.Brain):
    """A recurrent network whose hidden units move halfway to their drive at each step."""

    name = "leaky"
    version = "1.0"
    keep = ("weights", "activity")

    def __init__(self, setup: bt.Setup, params: Params) -> None:
        if len(setup.stages) != 1:
            raise bt.Invalid("", "it needs an environment with one stage")
        stage = setup.stages[0]
        self.params = params
        self.low, self.high = stage.action_bounds()
        # An agent's matrix has a row for each hidden unit. Its columns weigh the senses, a bias and the
        # hidden units, and the last ones carry the unit to the actions.
        self.drives = stage.inputs + 1 + params.hidden
        self.weights = setup.roster.column(params.hidden, self.drives + stage.outputs)
        self.activity = setup.roster.column(params.hidden)
        self.lesions: dict[int, bt.Lesion] = {}

    def think(self, batch: bt.Batch, observations: bt.Floats) -> bt.Floats:
        weights, activity = self.weights[batch.slots], self.activity[batch.slots]
        inputs = np.hstack([observations, np.ones((len(batch), 1), np.float32), activity])
        drive = np.einsum("nhi,ni->nh", weights[:, :, : self.drives], inputs)
        self.activity[batch.slots] = (activity + np.tanh(drive)) / 2
        self.hold(batch.slots)
        output = np.einsum("nha,nh->na", weights[:, :, self.drives :], self.activity[batch.slots])
        actions: bt.Floats = self.low + (self.high - self.low) * (1 + np.tanh(output)) / 2
        return actions

    def born(self, batch: bt.Batch, parents: bt.Slots) -> None:
        for slot, (parent, _) in zip(batch.slots.tolist(), parents.tolist(), strict=True):
            spread = 0.3 if parent == bt.NONE else self.params.mutation
            weights = self.weights[slot if parent == bt.NONE else parent]  # a newborn's own are zero
            self.weights[slot] = batch.agent_rng(slot).normal(weights, spread)
            self.lesions.pop(slot, None)

    def reconfigure(self, tick: bt.Tick, params: Params) -> None:
        self.params = params

    def encode(self, slot: int) -> bytes:
        return GENOME_VERSION + self.weights[slot].tobytes()

    def decode(self, genome: bytes, slots: bt.Slots) -> None:
        shape = self.weights[0].shape
        if genome[:1] != GENOME_VERSION or len(genome) != 1 + self.weights[0].nbytes:
            raise bt.Invalid("", f"the genome is not that of a network with weights of the shape {shape}")
        self.weights[slots] = np.frombuffer(genome[1:], np.float32).reshape(shape)
        self.activity[slots] = 0
        for slot in slots.tolist():
            self.lesions.pop(slot, None)

    def units(self, slot: int) -> list[str]:
        return [f"h{i + 1}" for i in range(self.params.hidden)]

    def read(self, slots: bt.Slots) -> bt.Floats:
        return self.activity[slots]

    def clamp(self, slots: bt.Slots, lesions: Sequence[bt.Lesion]) -> None:
        self.lesions.update(zip(slots.tolist(), lesions, strict=True))
        self.hold(slots)

    def hold(self, slots: bt.Slots) -> None:
        if self.lesions:
            activity = self.activity.array
            for slot in slots.tolist():
                for hold in self.lesions.get(slot, ()):
                    hold.apply(activity[slot])

    @bt.per_agent()
    def weight_size(self, slots: bt.Slots) -> bt.Floats:
        """Root mean square of the weights."""
        size: bt.Floats = np.sqrt(np.square(self.weights[slots]).mean(axis=(1, 2)))
        return size


if __name__ == "__main__":
    bt.serve(Leaky)
