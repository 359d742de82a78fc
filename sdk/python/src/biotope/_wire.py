"""Frames and the channels that carry them, as docs/protocol.md describes."""

import enum
import itertools
import json
import mmap
import os
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._json import plain
from .batch import Floats
from .trials import Hold, Lesion

VERSION = 1
HALF = 32 << 20  # each side's part of a shared segment
EVENT = struct.Struct("<Bxhi Q ii")
HOLD = np.dtype([("unit", np.int32), ("value", np.float32)])
_WORD = struct.Struct("<q")


class Op(enum.IntEnum):
    """The first word of a message."""

    OK, FAIL = 1, 2
    EVENTS, ROSTER, BORN = range(10, 13)
    DESCRIBE, MEMORY, SHARE, BUILD, FLUSH, CLOSE, MEASURE, SAVE, RESTORE, RECONFIGURE, EXPORT, SCENE = range(20, 32)
    ENTER, OBSERVE, ACT, ADVANCE, PICK, FOOTPRINTS, BEGIN, CHOICES = range(32, 40)
    THINK, ENCODE, DECODE, UNITS, READ, CLAMP, SELECT, ANALYZE, SUMMARIZE = range(40, 49)
    LAB_COLUMN, LAB_EXPORT, LAB_EARLIER, LAB_HISTORY, LAB_SUBJECTS = range(60, 65)
    LAB_LOAD, LAB_DESIGN, LAB_UNITS, LAB_RUN, LAB_RESULT = range(65, 70)


# Each of these returns its argument's part of a frame.


def word(n: int) -> bytes:
    return _WORD.pack(n)


def blob(data: bytes) -> bytes:
    return b"".join((word(len(data)), data, bytes(-len(data) % 8)))


def array(items: ArrayLike, dtype: DTypeLike) -> bytes:
    return blob(np.asarray(items, dtype).tobytes())


def as_json(value: Any) -> bytes:
    return blob(json.dumps(plain(value)).encode())


def rows(numbers: ArrayLike | None) -> bytes:
    """An array's first dimension counts its rows, so a vector is one column."""
    if numbers is None:
        raise TypeError("the method must return an array, and returned None")
    matrix = np.ascontiguousarray(numbers, np.float32)
    width, size = matrix.size // max(len(matrix), 1), matrix.nbytes
    return b"".join((word(width), word(size), matrix.data, bytes(-size % 8)))


def lists(items: Sequence[bytes], size: int = 1) -> bytes:
    return array([len(item) // size for item in items], np.int64) + blob(b"".join(items))


def lesions(each: Sequence[Lesion]) -> bytes:
    holds = [np.array([(h.unit, h.value) for h in lesion], HOLD).tobytes() for lesion in each]
    directions = [() if h.direction is None else h.direction for lesion in each for h in lesion]
    return lists(holds, HOLD.itemsize) + lists([np.asarray(d, np.float32).tobytes() for d in directions], 4)


class Reader:
    """Takes a frame apart. The frame is its own, so the arrays that it returns may be kept and changed."""

    def __init__(self, frame: bytearray) -> None:
        self._frame = frame
        self._at = 0

    def more(self) -> bool:
        return self._at < len(self._frame)

    def word(self) -> int:
        self._at += 8
        return int(_WORD.unpack_from(self._frame, self._at - 8)[0])

    def key(self) -> int:
        return self.word() % 2**64

    def array(self, dtype: DTypeLike) -> NDArray[Any]:
        size = self.word()
        start, self._at = self._at, self._at + size + -size % 8
        return np.frombuffer(memoryview(self._frame)[start : start + size], dtype)

    def blob(self) -> bytes:
        return self.array(np.uint8).tobytes()

    def json(self) -> Any:
        return json.loads(self.blob())

    def rows(self, count: int = 0) -> Floats:
        """`count` is how many rows there are if they have no width."""
        width = self.word()
        return self.array(np.float32).reshape(-1 if width else count, width)

    def lists(self, dtype: DTypeLike) -> list[NDArray[Any]]:
        ends, items = [0, *np.cumsum(self.array(np.int64)).tolist()], self.array(dtype)
        return [items[start:end] for start, end in itertools.pairwise(ends)]

    def lesions(self) -> list[Lesion]:
        holds, directions = self.lists(HOLD), (d if len(d) else None for d in self.lists(np.float32))
        return [[Hold(unit, value, next(directions)) for unit, value in lesion.tolist()] for lesion in holds]


class Segment:
    """Memory shared with the host, and a pipe each way on which to say that a frame is ready."""

    def __init__(self, fds: Sequence[int]) -> None:
        memory, self.listen, self.ring = fds
        self.memory = mmap.mmap(memory, 2 * HALF)
        self.view = memoryview(self.memory)
        os.close(memory)

    def close(self) -> None:
        self.view.release()
        self.memory.close()
        os.close(self.listen)
        os.close(self.ring)


class Channel:
    """The frames of one instance: through a segment once it has one, and on the stream if they do not fit."""

    def __init__(self, incoming: Iterator[bytes], stream: Callable[[bytes], None]) -> None:
        self._incoming = incoming
        self._stream = stream
        self.segment: Segment | None = None

    def send(self, frame: bytes) -> None:
        if self.segment and len(frame) <= HALF:
            self.segment.view[HALF : HALF + len(frame)] = frame
            os.write(self.segment.ring, word(len(frame)))
            return
        if self.segment:
            os.write(self.segment.ring, word(0))
        self._stream(frame)

    def receive(self) -> Reader:
        """Raises EOFError once the host has closed the channel."""
        if self.segment:
            bell = os.read(self.segment.listen, 8)
            if not bell:
                raise EOFError
            if length := _WORD.unpack(bell)[0]:
                return Reader(bytearray(self.segment.view[:length]))
        frame = next(self._incoming, None)
        if frame is None:
            raise EOFError
        return Reader(bytearray(frame))
