"""What the SDK does on its own. The Go tests run these, and compare whole plugins with their twins in Go."""

import gc
import json
import math
import queue
import unittest
import weakref
from typing import Any

import biotope as bt
import numpy as np
from biotope import _describe, _json, _wire
from biotope._session import Program, Session
from biotope._wire import Op

EMPTY_ROSTER = _wire.blob(_wire.word(1) + 3 * _wire.word(0))


def replies(plugin: type[bt.Environment], *calls: bytes) -> list[bytes]:
    """Build a plugin, make some calls, and hang up."""
    build = _wire.word(Op.BUILD) + _wire.as_json({"plugin": plugin.name, "key": 1}) + EMPTY_ROSTER
    sent: list[bytes] = []
    channel = _wire.Channel(iter([build, *calls]), sent.append)
    Session(Program({plugin.name: plugin}, {}, queue.SimpleQueue()), channel).serve()
    return sent


class Field(bt.Environment):
    name = "field"
    keep = ("level",)
    living: "weakref.WeakSet[Field]" = weakref.WeakSet()

    def __init__(self, setup: bt.Setup) -> None:
        self.level: Any = 0
        setup.roster.on_death(self.bury)
        self.roster = setup.roster
        self.living.add(self)

    def bury(self, slot: int) -> None:
        pass

    def stages(self) -> list[bt.Stage]:
        return []

    def enter(self, batch: bt.Batch) -> None:
        pass

    def act(self, batch: bt.Batch, actions: bt.Floats) -> None:
        pass

    def footprints(self, batch: bt.Batch) -> tuple[bt.Slots, bt.Slots]:
        return np.stack([batch.slots, batch.slots + 1]), batch.slots  # a column for each member, not a row


class TestSDK(unittest.TestCase):
    def test_an_instance_is_freed_without_the_collector(self) -> None:
        gc.collect()
        gc.disable()
        self.addCleanup(gc.enable)
        self.assertEqual(replies(Field)[0][:8], _wire.word(Op.OK))
        self.assertEqual(len(Field.living), 0)

    def test_state_that_cannot_be_kept_is_refused_at_once(self) -> None:
        for keep, complaint in (("roster", b"which is a Roster"), ("levle", b"the constructor does not set")):
            self.assertIn(complaint, replies(type("Faulty", (Field,), {"keep": (keep,)}))[0])
        with self.assertRaisesRegex(TypeError, "must be a tuple"):
            _describe.info(type("Faulty", (Field,), {"keep": "level"}))

    def test_a_number_is_restored_as_it_was(self) -> None:
        setup = bt.Setup(np.random.default_rng(1), bt.Roster())
        for number in (3, 0.1, True, np.float32(0.1)):
            old, new = Field(setup), Field(setup)
            old.level = number
            new.restore(old.save())
            self.assertEqual((type(new.level), new.level), (type(number), number))

    def test_transposed_footprints_are_refused(self) -> None:
        batch = 3 * _wire.word(0) + _wire.array([0, 1, 2], np.int32)
        reply = replies(Field, _wire.word(Op.FOOTPRINTS) + batch + _wire.word(6) + _wire.word(3))[1]
        self.assertIn(b"the reads have the shape (2, 3), where (3, 2) is needed", reply)

    def test_infinite_bounds_are_no_bounds(self) -> None:
        self.assertEqual(_json.plain(bt.Port("x", min=-math.inf, max=np.inf)), _json.plain(bt.Port("x")))

    def test_none_is_an_empty_cell(self) -> None:
        cells: Any = {"x": [1.5, None], "word": ["a", None]}
        x, word = json.loads(json.dumps(_json.plain(bt.Table("t", cells))))["columns"]
        self.assertEqual((x["kind"], x["numbers"], word["texts"]), ("real", [1.5, None], ["a", ""]))
