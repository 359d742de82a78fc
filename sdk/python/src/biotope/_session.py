"""Answers the calls on one channel, which has at most one instance."""

import queue
import struct
import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _describe, _json, _wire, measures, params
from ._wire import Op, Reader
from .batch import Batch, Group, Setup, Tick
from .errors import Invalid, LabError, NoExport
from .lab import Lab, ask
from .results import Result
from .roles import Environment, Plugin
from .roster import ALL, Event, Roster

# The host's mark for a number that does not exist: a NaN with a payload.
_MISSING: float = struct.unpack("<d", struct.pack("<Q", 0x7FF8_0000_6000_0000))[0]


@dataclass(frozen=True)
class Program:
    """What all sessions share."""

    plugins: dict[str, type[Plugin]]
    description: dict[str, Any]
    offers: "queue.SimpleQueue[list[int]]"  # the descriptors of segments, as they arrive


class Session:
    """Each op has a method of its name, which reads the arguments and returns the results, if there are any."""

    def __init__(self, program: Program, channel: _wire.Channel) -> None:
        self._program = program
        self._channel = channel
        self._offered: _wire.Segment | None = None  # to move to, once the reply to share has gone
        self._roster = Roster()
        self._instance: Any = None
        self._spoiled = b""  # the reply to every call once a note has failed, since the notes after it were lost

    def serve(self) -> None:
        """Answer until the host closes the channel."""
        try:
            while True:
                self._channel.send(self._answer(self._channel.receive()))
                self._channel.segment = self._offered
        except (EOFError, BrokenPipeError):
            pass
        finally:
            self._release()
            if self._offered:
                self._offered.close()

    def _release(self) -> None:
        """Free the instance's arrays and files now. The collector counts objects, not bytes, and may be long."""
        self._instance = None
        self._roster._forget_callbacks()

    def _answer(self, frame: Reader) -> bytes:
        if self._spoiled:
            return self._spoiled
        op = 0
        try:
            reply = _wire.word(Op.OK)
            while frame.more():
                handler = _HANDLERS.get(op := frame.word())
                if not handler:
                    raise ValueError(f"op {op} is no call of protocol version {_wire.VERSION}")
                reply += handler(self, frame) or b""
            if own := self._roster._own:
                reply += _wire.word(Op.EVENTS) + _wire.blob(b"".join(_wire.EVENT.pack(*event) for event in own))
                own.clear()
            return reply
        except BaseException as error:  # even sys.exit, which would end only this thread
            reply = _wire.word(Op.FAIL) + _wire.as_json(_failure(error))
            if Op.EVENTS <= op < Op.DESCRIBE:
                self._spoiled = reply
            return reply

    def _batch(self, r: Reader) -> Batch:
        return Batch(r.word(), r.key(), r.word(), r.array(np.int32), self._roster)

    def describe(self, r: Reader) -> bytes:
        return _wire.as_json(self._program.description)

    def memory(self, r: Reader) -> bytes:
        r.json(), r.word()
        return _wire.word(0)

    def share(self, r: Reader) -> None:
        self._offered = _wire.Segment(self._program.offers.get())

    def build(self, r: Reader) -> bytes:
        order = r.json()
        self.roster(r)
        plugin: Any = self._program.plugins[order["plugin"]]
        groups = [Group(**group) for group in order.get("groups", ())]
        stages = [_json.stage(stage) for stage in order.get("stages", ())]
        setup = Setup(np.random.default_rng(order["key"]), self._roster, groups, stages)
        self._params, self._measures = _describe.params_type(plugin), measures.declared(plugin)
        self._instance = plugin(setup, params.decode(self._params, order["params"])) if self._params else plugin(setup)
        if plugin.save is Plugin.save:
            _describe.check_kept(self._instance)
        built: dict[str, Any] = {}
        if isinstance(self._instance, Environment):
            built["stages"] = self._instance.stages()
            if "trials" in _describe.interfaces(plugin):
                built["design"] = self._instance.design()
        return _wire.as_json(built)

    def events(self, r: Reader) -> None:
        for fields in _wire.EVENT.iter_unpack(r.blob()):
            own = len(self._roster._own)
            self._roster._apply(Event(*fields))
            if len(self._roster._own) > own:
                raise RuntimeError("it spawned or killed on hearing of a birth or a death; do that in act or advance")

    def roster(self, r: Reader) -> None:
        self._roster._restore(r.blob())

    def flush(self, r: Reader) -> None:
        pass

    def close(self, r: Reader) -> None:
        self._instance.close()
        self._release()  # before the reply, after which the process may be ended

    def measure(self, r: Reader) -> bytes:
        about, slots, count = self._measures[r.word()], r.array(np.int32), r.word()
        read = getattr(self._instance, about["name"])
        if about["kind"] == "per-agent":
            numbers = read(slots)
        else:
            numbers = [read(ALL + i) for i in range(count)] if about["kind"] == "per-group" else [read()]
        if isinstance(numbers, list):
            numbers = [_MISSING if x is None else x for x in numbers]
        return _wire.array(numbers, np.float64)

    def save(self, r: Reader) -> bytes:
        return _wire.blob(self._instance.save())

    def restore(self, r: Reader) -> None:
        self._instance.restore(r.blob())

    def reconfigure(self, r: Reader) -> None:
        self._instance.reconfigure(Tick(r.word(), r.key()), params.decode(self._params, r.json()))

    def export(self, r: Reader) -> bytes:
        return _wire.rows(self._instance.export(r.blob().decode(), r.word(), r.rows()))

    def scene(self, r: Reader) -> bytes:
        return _wire.as_json(self._instance.scene())

    def enter(self, r: Reader) -> None:
        self._instance.enter(self._batch(r))

    def observe(self, r: Reader) -> bytes:
        batch, _width = self._batch(r), r.word()
        return _wire.rows(self._instance.observe(batch))

    def act(self, r: Reader) -> None:
        self._instance.act(batch := self._batch(r), r.rows(len(batch)))

    def advance(self, r: Reader) -> None:
        self._instance.advance(Tick(r.word(), r.key()))

    def pick(self, r: Reader) -> bytes:
        return _wire.array(self._instance.pick(Tick(r.word(), r.key()), r.word()), np.int32)

    def footprints(self, r: Reader) -> bytes:
        batch, sizes = self._batch(r), (r.word(), r.word())
        reads, writes = map(np.asarray, self._instance.footprints(batch))
        for what, places, size in zip(("reads", "writes"), (reads, writes), sizes, strict=True):
            if places.size != size or (places.ndim > 1 and size and len(places) != len(batch)):
                need = len(batch), size // len(batch)
                raise ValueError(f"wrong shape: the {what} have the shape {places.shape}, where {need} is needed")
        return _wire.array(np.concatenate((reads, writes), axis=None), np.int32)

    def begin(self, r: Reader) -> None:
        self._instance.begin(batch := self._batch(r), r.rows(len(batch)))

    def choices(self, r: Reader) -> bytes:
        return _wire.array(self._instance.choices(self._batch(r)), np.int32)

    def think(self, r: Reader) -> bytes:
        batch = self._batch(r)
        observations, _width = r.rows(len(batch)), r.word()
        return _wire.rows(self._instance.think(batch, observations))

    def born(self, r: Reader) -> None:
        self._instance.born(self._batch(r), r.array(np.int32).reshape(-1, 2))

    def encode(self, r: Reader) -> bytes:
        return _wire.lists([self._instance.encode(slot) for slot in r.array(np.int32).tolist()])

    def decode(self, r: Reader) -> None:
        self._instance.decode(r.blob(), r.array(np.int32))

    def units(self, r: Reader) -> bytes:
        return _wire.as_json(self._instance.units(r.word()))

    def read(self, r: Reader) -> bytes:
        slots, _width = r.array(np.int32), r.word()
        return _wire.rows(self._instance.read(slots))

    def clamp(self, r: Reader) -> None:
        self._instance.clamp(r.array(np.int32), r.lesions())

    def select(self, r: Reader) -> bytes:
        candidates, _has_fitness, fitness = self._batch(r), r.word(), r.array(np.float64)
        chosen = self._instance.select(candidates, fitness)
        return _wire.array([(c.parent, c.mate, c.replaced, c.childless) for c in chosen], np.int32)

    def analyze(self, r: Reader) -> bytes:
        lab = Lab(self._channel, Tick(r.word(), r.key()), bool(r.word()), r.array(np.int32))
        return _wire.as_json(self._instance.analyze(lab))

    def summarize(self, r: Reader) -> bytes:
        def read(run: int) -> Result:
            return _json.result(ask(self._channel, Op.LAB_RESULT, _wire.word(run)).json() or {})

        return _wire.as_json(self._instance.summarize(r.word(), read))


_HANDLERS = {op.value: getattr(Session, op.name.lower(), None) for op in Op}


def _failure(error: BaseException) -> dict[str, Any]:
    if isinstance(error, Invalid):
        return {"message": str(error), "problems": [{"path": error.key, "message": error.message}]}
    if isinstance(error, NoExport | LabError):
        return {"message": str(error), "no_export": isinstance(error, NoExport)}
    frames = error.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    trace = "".join(traceback.format_exception(type(error), error, frames))
    return {"message": f"it raised {type(error).__name__}", "trace": trace.rstrip()}
