"""An analysis that runs trials through the lab, and fits a curve to them with SciPy."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import biotope as bt
import numpy as np
from numpy.typing import NDArray
from scipy import optimize, stats

Numbers = NDArray[np.float64]
MINI_WORLD = bt.PluginRef("mini-world")


@dataclass
class Params:
    environment: bt.PluginRef = bt.param(MINI_WORLD, "An apparatus with two quantities.", role="environment")
    rank_by: bt.ColumnName = bt.param(bt.ColumnName("fitness"), "The per-agent measure that says who is best.")
    top: int = bt.param(20, "How many of the best agents are tested.", min=1, max=1000)
    repeats: int = bt.param(10, "Trials of each pair for each agent.", min=1, max=1000)


def share_correct(ratio: Numbers, w: float) -> Numbers:
    """How often the greater of two quantities seems so, if each is normal with a spread of w times its size."""
    return np.asarray(stats.norm.cdf((ratio - 1) / (w * np.sqrt(ratio**2 + 1))))


class Weber(bt.Analysis):
    """Fits a Weber fraction to the best agents' choices between two quantities."""

    name = "weber"
    version = "1.0"
    values = (
        bt.Value("fraction", "The spread of a perceived quantity, as a share of its size; lower is keener."),
        bt.Value("median", "The median of the runs' fractions.", pooled=True),
    )

    def __init__(self, setup: bt.Setup, params: Params) -> None:
        self.params = params

    def analyze(self, lab: bt.Lab) -> bt.Result:
        p = self.params
        subjects = lab.subjects(lab.agents[np.argsort(-lab.column(p.rank_by), kind="stable")[: p.top]])
        if not subjects:
            return bt.Result()
        left, right = lab.design(p.environment, subjects[0]).factors
        pairs = np.array([(a, b) for a in left.levels for b in right.levels if a != b], float)
        grid = itertools.product(range(len(subjects)), range(len(pairs)), range(p.repeats))
        trials = [bt.Trial(subject, condition, repeat) for subject, condition, repeat in grid]
        choices = lab.run(p.environment, subjects, pairs, trials).choices.reshape(len(subjects), len(pairs), p.repeats)

        decided = (choices != bt.UNDECIDED).sum(axis=(0, 2))
        correct = (choices == pairs.argmax(axis=1)[:, None]).sum(axis=(0, 2))
        if not decided.any():
            return bt.Result(findings=["No agent chose a side."])
        return fit(pairs, decided, correct)

    def summarize(self, runs: int, read: Callable[[int], bt.Result]) -> bt.Result:
        fractions = [w for run in range(runs) if (w := read(run).values.get("fraction")) is not None]
        return bt.Result({"median": float(np.median(fractions)) if fractions else None})


def fit(pairs: Numbers, decided: Numbers, correct: Numbers) -> bt.Result:
    """Find the fraction, from 0.05 to 100, under which the choices are likeliest."""
    ratio = pairs.max(axis=1) / pairs.min(axis=1)

    def surprise(log_w: float) -> float:
        chance = np.minimum(share_correct(ratio, np.exp(log_w)), 0.9999)  # so that no slip is impossible
        return -float(stats.binom.logpmf(correct, decided, chance).sum())

    w = float(np.exp(optimize.minimize_scalar(surprise, bounds=np.log([0.05, 100]), method="bounded").x))
    line, some = np.geomspace(1, ratio.max()), decided > 0
    panel = bt.Panel(
        [
            bt.Series("points", ratio[some], correct[some] / decided[some], name="pairs"),
            bt.Series("line", line, share_correct(line, w), name=f"w = {w:.2f}"),
        ],
        x=bt.Axis("greater / lesser", log=True),
        y=bt.Axis("share correct", 0, 1),
        rules=[bt.Rule(0.5, "chance")],
    )
    return bt.Result(
        {"fraction": w},
        tables=[bt.Table("pairs", {"left": pairs[:, 0], "right": pairs[:, 1], "decided": decided, "correct": correct})],
        figures=[bt.Figure("curve", "Choices by the ratio of the quantities", [panel])],
    )


if __name__ == "__main__":
    bt.serve(Weber)
