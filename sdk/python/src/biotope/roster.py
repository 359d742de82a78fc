"""Who is alive, and arrays of data about them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Slots = NDArray[np.int32]
"""Agents' indices into per-agent data. A dead agent's slot goes to a newborn, but not in the same step."""

NONE = -1
"""The slot of no agent."""

ALL = -1
"""The index of all groups together."""

BORN, DIED, SETTLED = 1, 2, 3


class Event(NamedTuple):
    """A change to the roster: a birth (kind 1), a death (2), or the end of a step that had either (3)."""

    kind: int
    group: int
    slot: int
    id: int
    parent: int = NONE
    mate: int = NONE


class Column:
    """An array with an entry for each slot. It grows with the roster, and a newborn's entry is zero."""

    def __init__(self, slots: int, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._data: NDArray[Any] = np.zeros((slots, *shape), dtype)
        self._slots = slots

    @property
    def array(self) -> NDArray[Any]:
        """A view of every slot's entry, the dead's included. It is good until the next birth."""
        return self._data[: self._slots]

    def __getitem__(self, index: Any) -> NDArray[Any]:
        entries: NDArray[Any] = self.array[index]
        return entries

    def __setitem__(self, index: Any, values: ArrayLike) -> None:
        self.array[index] = values

    def _grow(self, slots: int) -> None:
        if slots > len(self._data):
            larger = np.zeros((2 * slots, *self._data.shape[1:]), self._data.dtype)
            larger[: self._slots] = self.array
            self._data = larger
        self._slots = slots


class Roster:
    """A mirror of the host's list of the living. Only an environment may change it, in `act` and `advance`."""

    def __init__(self) -> None:
        self._ids = Column(0, (), np.uint64)
        self._groups = Column(0, (), np.int16)
        self._columns = [self._ids, self._groups]
        self._free: list[int] = []
        self._dead: list[int] = []
        self._next = 1
        self._on_death: list[Callable[[int], None]] = []
        self._watchers: list[Callable[[Event], None]] = []
        self._own: list[Event] = []  # changes that the host has yet to hear of

    @property
    def ids(self) -> NDArray[np.uint64]:
        """Each slot's agent's id, which is never reused, or 0 where nobody lives."""
        return self._ids.array

    @property
    def groups(self) -> NDArray[np.int16]:
        """Each slot's agent's index into `Setup.groups`."""
        return self._groups.array

    def living(self, group: int = ALL) -> Slots:
        """The slots of a group's agents, in order."""
        return np.flatnonzero((self.ids != 0) & ((self.groups == group) | (group == ALL))).astype(np.int32)

    def column(self, *shape: int, dtype: DTypeLike = np.float32) -> Column:
        """Add a column with an array of this shape for each agent, or with no shape a number."""
        self._columns.append(Column(len(self.ids), shape, dtype))
        return self._columns[-1]

    def spawn(self, parent: int) -> int:
        """Add a child to its parent's group, and return its slot. It acts from the next step."""
        return self.add(int(self.groups[parent]), parent)

    def add(self, group: int, parent: int = NONE, mate: int = NONE) -> int:
        """Add an agent of any group and any parents, and return its slot."""
        slot = self._free[-1] if self._free else len(self.ids)
        self._change(Event(BORN, group, slot, self._next, int(parent), int(mate)))
        return slot

    def kill(self, slot: int) -> None:
        """Remove an agent at once. Killing the dead does nothing."""
        if self.ids[slot]:
            self._change(Event(DIED, int(self.groups[slot]), int(slot), int(self.ids[slot])))

    def on_death(self, call: Callable[[int], None]) -> None:
        """Have `call` get the slot of each agent that dies, while it is still on the roster."""
        self._on_death.append(call)

    def watch(self, call: Callable[[Event], None]) -> None:
        """Have `call` get every change, after it is made."""
        self._watchers.append(call)

    def _forget_callbacks(self) -> None:
        self._on_death, self._watchers = [], []

    def _change(self, event: Event) -> None:
        self._apply(event)
        self._own.append(event)

    def _apply(self, event: Event) -> None:
        slot = event.slot
        if event.kind == BORN:
            self._vacate(slot)
            self._ids[slot], self._groups[slot] = event.id, event.group
            self._next = max(self._next, event.id + 1)
        elif event.kind == DIED:
            for bury in self._on_death:
                bury(slot)
            self._ids[slot] = 0
            self._dead.append(slot)
        else:
            self._free += self._dead
            self._dead.clear()
            self._next = max(self._next, event.id)
        for watcher in self._watchers:
            watcher(event)

    def _vacate(self, slot: int) -> None:
        if slot == len(self.ids):
            self._grow(slot + 1)
            return
        if not self.ids[slot]:
            self._free.pop()
        for column in self._columns:
            column[slot] = 0

    def _grow(self, slots: int) -> None:
        for column in self._columns:
            column._grow(slots)

    def _restore(self, saved: bytes) -> None:
        """Adopt a saved roster: the next id, and then the ids, groups and free slots, each after its count."""
        self._next, at, arrays = int.from_bytes(saved[:8], "little"), 8, []
        for dtype in (np.uint64, np.int16, np.int32):
            arrays.append(np.frombuffer(saved, dtype, int.from_bytes(saved[at : at + 8], "little"), at + 8))
            at += 8 + arrays[-1].nbytes
        self._grow(len(arrays[0]))
        self._ids[:], self._groups[:], self._free, self._dead = arrays[0], arrays[1], arrays[2].tolist(), []
