"""The least that a brain can do, so that timing it shows the cost of a plugin in Python."""

import biotope
from numpy.typing import ArrayLike


class Random(biotope.Brain):
    """Draws a forager's four actions at random."""

    name = "python-random"
    keep = ()

    def think(self, batch: biotope.Batch, observations: biotope.Floats) -> ArrayLike:
        return batch.uniform(4)


biotope.serve(Random)
