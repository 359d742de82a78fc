"""The brains of host_test.go, in Python."""

import os
import time
from dataclasses import dataclass

print("importing", end="")  # before the handshake, and with no line break

import biotope as bt  # noqa: E402
import numpy as np  # noqa: E402


@dataclass
class Params:
    fault: str = ""


class Echo(bt.Brain):
    """Does what it sees, or fails at step 3."""

    name = "echo"

    def __init__(self, setup: bt.Setup, params: Params) -> None:
        if params.fault == "refuse":
            raise bt.Invalid("fault", "refused")
        if params.fault == "vengeful":
            setup.roster.on_death(lambda _: self.avenge(setup.roster))
        self.fault = params.fault

    def avenge(self, roster: bt.Roster) -> None:
        roster.add(0)

    def born(self, batch: bt.Batch, parents: bt.Slots) -> None:
        if self.fault == "barren":
            raise bt.Invalid("", "no heir")

    def think(self, batch: bt.Batch, observations: bt.Floats) -> bt.Floats:
        if self.fault and batch.step == 3:
            print("last words")
            return self.misbehave(observations, 30)
        return observations

    def misbehave(self, observations: bt.Floats, depth: int) -> bt.Floats:
        if depth:
            return self.misbehave(observations, depth - 1)
        if self.fault == "panic":
            raise RuntimeError("on purpose")
        if self.fault == "exit":
            os._exit(7)
        if self.fault == "ask":
            input()
        if self.fault == "hang":
            time.sleep(3600)
        return observations.T

    def export(self, name: str, slot: int, rows: bt.Floats) -> bt.Floats:
        if name != "pid":
            raise bt.NoExport(name)
        return np.array([os.getpid()], np.float32)


bt.serve(Echo)
