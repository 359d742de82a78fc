"""Plugins that use every part of the Python SDK. Each has a twin in Go, which must give the same bytes."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import biotope as bt
import numpy as np


@dataclass
class FrailParams:
    then: str = ""


class Frail(bt.Brain):
    name = "frail"
    keep = ()

    def __init__(self, setup: bt.Setup, params: FrailParams) -> None:
        self.then, self.outputs = params.then, setup.stages[0].outputs

    def think(self, batch: bt.Batch, observations: bt.Floats) -> bt.Floats:
        if batch.step == 20:
            print("pid", os.getpid())
            time.sleep(3600 if self.then == "hang" else 0)
        return np.zeros((len(batch), self.outputs), np.float32)


@dataclass
class Odds:
    birth: float = bt.param(0.2, live=True)
    death: float = 0.15


@dataclass
class HerdParams:
    odds: Odds = field(default_factory=Odds)
    bonus: list[int] = bt.param([1, 2], live=True)
    kind: Literal["plain", "fancy"] = "plain"


class Herd(bt.Environment):
    name = "herd"
    keep = ("score", "buried")

    def __init__(self, setup: bt.Setup, params: HerdParams) -> None:
        self.params, self.roster = params, setup.roster
        self.score, self.buried = setup.roster.column(dtype=np.float64), 0
        setup.roster.on_death(self.bury)

    def bury(self, slot: int) -> None:
        self.buried += int(self.roster.ids[slot])

    def stages(self) -> list[bt.Stage]:
        seen, done = [bt.Port("score", [2])], [bt.Port("push", min=0, max=1)]
        return [bt.Stage("live", seen, done, places=3, reads=1, writes=2), bt.Stage("bless", picked=True)]

    def enter(self, batch: bt.Batch) -> None:
        self.score[batch.slots] = batch.uniform()

    def footprints(self, batch: bt.Batch) -> tuple[bt.Slots, bt.Slots]:
        return batch.slots % 3, np.stack([0 * batch.slots, batch.slots % 3], axis=1)

    def observe(self, batch: bt.Batch) -> bt.Floats:
        return np.stack([self.score[batch.slots], batch.slots], axis=1)

    def pick(self, tick: bt.Tick, stage: int) -> list[int]:
        return [int(s) for s in self.roster.living() if self.roster.ids[s] == tick.step < 9]

    def act(self, batch: bt.Batch, actions: bt.Floats) -> None:
        if batch.stage == 1:
            self.score[batch.slots] += sum(self.params.bonus)
            return
        self.score[batch.slots] += actions[:, 0]
        for slot, (birth, death) in zip(batch.slots, batch.uniform(2), strict=True):
            if birth < self.params.odds.birth:
                self.score[self.roster.spawn(slot)] = 0.5
            if death < self.params.odds.death:
                self.roster.kill(slot)

    def reconfigure(self, tick: bt.Tick, params: HerdParams) -> None:
        self.params = params

    def export(self, name: str, slot: int, rows: bt.Floats) -> bt.Floats:
        if name != "double":
            raise bt.NoExport(name)
        return 2 * rows

    def scene(self) -> list[bt.Panel]:
        living = self.roster.living()
        return [bt.Panel([bt.Series("points", living, self.score[living], ids=self.roster.ids[living])])]

    @bt.counter()
    def graves(self) -> float | None:
        return self.buried or None

    @bt.per_group()
    def heads(self, group: int) -> float:
        return len(self.roster.living(group))

    @bt.per_agent()
    def fitness(self, slots: bt.Slots) -> bt.Floats:
        return self.score[slots]


class Scales(bt.Environment):
    name = "scales"

    def __init__(self, setup: bt.Setup) -> None:
        self.loads, self.pushed = setup.roster.column(2), setup.roster.column()

    def stages(self) -> list[bt.Stage]:
        return [bt.Stage("live", [bt.Port("score", [2])], [bt.Port("push", min=0, max=1)]), bt.Stage("bless")]

    def design(self) -> bt.Design:
        return bt.Design([bt.Factor("left", [1, 2]), bt.Factor("right", [3])], ["left", "right"], 9)

    def enter(self, batch: bt.Batch) -> None:
        pass

    def begin(self, batch: bt.Batch, conditions: bt.Floats) -> None:
        self.loads[batch.slots] = conditions * batch.uniform(2).astype(np.float32)

    def observe(self, batch: bt.Batch) -> bt.Floats:
        return self.loads[batch.slots]

    def act(self, batch: bt.Batch, actions: bt.Floats) -> None:
        self.pushed[batch.slots] += actions.sum(axis=1)

    def choices(self, batch: bt.Batch) -> bt.Slots:
        return np.where(self.pushed[batch.slots] > 2, self.loads[batch.slots].argmax(axis=1), bt.UNDECIDED)


class Census(bt.Analysis):
    name = "census"
    needs_probe = True
    values = (bt.Value("known", ""), bt.Value("runs", "", pooled=True))

    def analyze(self, lab: bt.Lab) -> bt.Result:
        scales, subjects = bt.PluginRef("scales"), lab.subjects(lab.agents[:2])
        design, units = lab.design(scales, subjects[0]), lab.units(scales, subjects[0])
        direction = np.zeros(len(units), np.float32)
        direction[:2] = 0.6, 0.8
        trials = [bt.Trial(0, 0), bt.Trial(0, 1, 4, lesion=1), bt.Trial(1, 1, 5, lesion=0)]
        lesions = [[bt.Hold(1, 0.5)], [bt.Hold(0, 0.25, direction), bt.Hold(2, 1)]]
        conditions = [[left, design.factors[1].levels[0]] for left in design.factors[0].levels]
        got = lab.run(scales, subjects, conditions, trials, lesions, bt.RECORD_TRACE)
        columns = {
            "choice": got.choices,
            "slow": got.steps > 4,
            "last": [float(a[-2]) for a in got.activity],
            "unit": units[:3],
            "twice": lab.export("double", rows=[[1, 2, lab.column("fitness")[0]]])[0],
        }
        known = np.size(lab.history().columns["step"]) + sum(e.result.values["known"] or 0 for e in lab.earlier())
        return bt.Result({"known": known}, tables=[bt.Table("trials", columns)], ranking=[subjects[1].id])

    def summarize(self, runs: int, read: Callable[[int], bt.Result]) -> bt.Result:
        return bt.Result({"runs": sum(np.size(read(run).tables[0].columns["slow"]) for run in range(runs))})


bt.serve(Frail, Herd, Scales, Census)
