"""The threads of one launch, traced on demand, and a search for the one that stores to a place."""

import functools
import math
from collections.abc import Iterable, Iterator

import isatrace
from isatrace.machine import Kernel, Launch, Trace

Place = tuple[int, int]  # (buffer, offset)
Strides = list[tuple[int, int]]  # (axis, the bytes by which a step along it moves a store)
SAMPLED_THREADS = 12
SEARCH_STEPS = 6
MOST_COUNTERPARTS = 16


class Threads:
    def __init__(self, kernel: Kernel, launch: Launch, whole: bool) -> None:
        self.kernel, self.launch, self.whole = kernel, launch, whole
        # Lanes, warps and wavefronts are axes of their own, since each may have its own stride.
        lanes, wave = (math.gcd(launch.block[0], size) for size in (32, 64))
        self.extents = (
            lanes,
            wave // lanes,
            launch.block[0] // wave,
            *launch.block[1:],
            *launch.grid,
        )
        # How far apart the numbers of two threads are that are neighbours along each axis.
        self.steps = [math.prod(self.extents[:axis]) for axis in range(len(self.extents))]
        self.traced: dict[int, Trace] = {}
        self.writers: dict[Place, Trace] = {}  # among the threads traced so far

    def trace(self, thread: int) -> Trace:
        if thread not in self.traced:
            trace = self.kernel.machine(self.kernel, self.launch, thread).run(isatrace.STEP_LIMIT)
            self.traced[thread] = trace
            self.writers.update(dict.fromkeys(trace.written, trace))
        return self.traced[thread]

    def spread(self, count: int) -> list[Trace]:
        """Threads spread evenly over the grid. The odd offsets vary the place within a block."""
        size = self.launch.size
        inner = ((size * k // count + 37 * k) % size for k in range(1, count))
        return [self.trace(thread) for thread in sorted({0, size - 1, *inner})]

    @functools.cached_property
    def sample(self) -> list[Trace]:
        if self.whole:
            return [self.trace(thread) for thread in range(self.launch.size)]
        return self.spread(SAMPLED_THREADS)

    def writer(self, place: Place, hints: Iterable[int]) -> Trace | None:
        """A thread that stores to `place`, perhaps one of `hints` or near one.

        None means that none was found, and not that none exists.
        """
        buffer = place[0]
        starts = [t for t in self.sample if stores(t, buffer)]
        if place in self.writers or self.whole or not starts:
            return self.writers.get(place)
        near = min(starts, key=lambda t: min(abs(at - place[1]) for at in stores(t, buffer)))
        # The first thread's strides are known after one search, and most often serve for all.
        if found := self.walk(near, self.strides(starts[0], buffer), place):
            return found
        for start in (*map(self.trace, hints), near):
            if place not in self.writers and stores(start, buffer):
                self.walk(start, self.strides(start, buffer), place)
        return self.writers.get(place)

    def counterparts(self, thread: int, launch: Launch) -> list[int]:
        """The threads that would share elements with it, by each way that a grain deals them."""
        block, rank = divmod(thread, math.prod(launch.block))
        size, blocks = math.prod(self.launch.block), math.prod(self.launch.grid)
        theirs = math.prod(launch.grid)
        if blocks == theirs:  # neighbours in a block
            first = rank * size // math.prod(launch.block)
            count = max(size // math.prod(launch.block), 1)
            return [block * size + first + n for n in range(count)]
        merged, split = max(round(blocks / theirs), 1), max(round(theirs / blocks), 1)
        first = block * merged // split
        neighbours = range(first, first + min(merged, MOST_COUNTERPARTS))
        slabs = range(block % blocks, blocks, theirs)[:MOST_COUNTERPARTS]
        return [min(number, blocks - 1) * size + rank % size for number in (*neighbours, *slabs)]

    def walk(self, near: Trace, strides: Strides, place: Place) -> Trace | None:
        """One step is enough where addresses are affine in the ids; padded rows take a few."""
        buffer, offset = place
        for _ in range(SEARCH_STEPS):
            guesses = (self.guess(near, strides, offset - at) for at in stores(near, buffer))
            near = self.trace(min(guesses)[1])
            if place in self.writers or not stores(near, buffer):
                break
        return self.writers.get(place)

    def coordinate(self, trace: Trace, axis: int) -> int:
        return trace.thread // self.steps[axis] % self.extents[axis]

    def neighbours(self, trace: Trace, axis: int) -> Iterator[tuple[int, Trace]]:
        for move in (1, -1):
            if 0 <= self.coordinate(trace, axis) + move < self.extents[axis]:
                yield move, self.trace(trace.thread + move * self.steps[axis])

    def strides(self, trace: Trace, buffer: int) -> Strides:
        """Those of the first store, with the longest first."""
        found, first = [], stores(trace, buffer)[0]
        for axis in range(len(self.extents)):
            others = ((move, stores(t, buffer)) for move, t in self.neighbours(trace, axis))
            if stride := next(((at[0] - first) * move for move, at in others if at), 0):
                found.append((axis, stride))
        return sorted(found, key=lambda pair: -abs(pair[1]))

    def guess(self, start: Trace, strides: Strides, distance: int) -> tuple[int, int]:
        """(bytes by which it misses, thread) for a store `distance` bytes past that of `start`."""
        thread, origins = start.thread, {}
        for axis, stride in strides:  # go to the corner of the grid that stores lowest
            origins[axis] = 0 if stride > 0 else self.extents[axis] - 1
            move = origins[axis] - self.coordinate(start, axis)
            thread, distance = thread + move * self.steps[axis], distance - move * stride
        for axis, stride in strides:
            count = min(max(distance // abs(stride), 0), self.extents[axis] - 1)
            thread += (-count if origins[axis] else count) * self.steps[axis]
            distance -= count * abs(stride)
        # A store covers the bytes after its address, and none before it.
        return (distance if distance >= 0 else 16 - distance), thread


def stores(trace: Trace, buffer: int) -> list[int]:
    return [a.offset for a in trace.accesses if a.buffer == buffer and a.kind != "load"]
