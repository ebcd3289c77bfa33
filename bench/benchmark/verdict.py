"""Whether a column stores what stock does, as far as the tracer can tell.

A comparison raises BenchError for a difference that it has seen. Otherwise it returns what it could
not check, or None.
"""

import math
import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field

from isatrace.machine import Trace, TraceError

from . import BenchError
from .cases import Case
from .threads import Place, Threads

SEARCHED_PLACES = 60
# A launch skips work if it does less than this share of it. So many threads must confirm that.
LEAST_SHARE, CONFIRMING_THREADS = 0.6, 400
COOPERATION = "its values depend on other threads"


def loaded(trace: Trace) -> int:
    return sum(access.width for access in trace.accesses if access.kind == "load")


def stored(trace: Trace) -> int:
    return len(trace.written)


def does_less(one: Threads, other: Threads, amount: Callable[[Trace], int]) -> bool:
    """Where few threads do the work, a small sample misleads; so a large one has the last word."""

    def total(threads: Threads, traces: list[Trace], errors: int = 0) -> float:
        amounts = [amount(trace) for trace in traces]
        error = statistics.pstdev(amounts) / math.sqrt(len(amounts))
        return threads.launch.size * (statistics.fmean(amounts) + errors * error)

    if total(one, one.sample) >= LEAST_SHARE * total(other, other.sample):
        return False
    if one.whole:
        return True
    most = total(one, one.spread(CONFIRMING_THREADS), 3)
    if not most and any(amount(one.trace(t)) for t in range(math.prod(one.launch.block))):
        return False
    return most < LEAST_SHARE * total(other, other.spread(CONFIRMING_THREADS), -3)


def some_stores(threads: Threads) -> list[tuple[Place, Trace]]:
    """Chosen at random, since a fixed step would meet the same lanes of each thread."""
    found = [
        ((access.buffer, access.offset), trace)
        for trace in threads.sample
        for access in trace.accesses
        if access.kind != "load"
    ]
    return (
        found if threads.whole else random.Random(0).sample(found, min(len(found), SEARCHED_PLACES))
    )


@dataclass
class Comparison:
    case: Case
    stock: Threads
    other: Threads
    doubts: list[str] = field(default_factory=list)

    def by_thread(self) -> str | None:
        """For a column whose threads each have the elements that they have in stock."""
        for ours, theirs in zip(self.stock.sample, self.other.sample, strict=True):
            require(ours.written.keys() == theirs.written.keys() and self.agree(ours, theirs))
        return self.doubt()

    def by_element(self) -> str | None:
        """For a column that may deal out the elements in any way."""
        try:
            if self.case.group == "reduce":
                require(not does_less(self.other, self.stock, loaded))
                require(not does_less(self.stock, self.other, loaded))
                return COOPERATION
            self.match_stores()
        except TraceError as error:
            self.doubts.append(str(error))
        return self.doubt()

    def match_stores(self) -> None:
        stock, other = self.stock, self.other
        strays = self.unmatched(other, stock)
        missing = self.unmatched(stock, other)
        # Other threads may decide where a thread stores, and whether it does.
        alone = not any(trace.cooperates for trace in stock.sample + other.sample)
        if alone and self.case.whole:
            require(not strays and not missing and stock.writers.keys() == other.writers.keys())
        elif alone and missing:
            require(not does_less(other, stock, stored))
        for places, whose in ((strays, "stock's"), (missing, "its")):
            for buffer, offset in sorted(places)[:1]:
                self.doubts.append(
                    f"found none of {whose} threads that stores to buf{buffer}+{offset}"
                )

    def unmatched(self, source: Threads, target: Threads) -> list[Place]:
        """Compares stores of `source` with those of `target`, and returns those without a match."""
        places = []
        for place, trace in some_stores(source):
            hints = target.counterparts(trace.thread, source.launch)
            if not (writer := target.writer(place, hints)):
                places.append(place)
            elif not self.agree(trace, writer):
                require(trace.cooperates or writer.cooperates)
                self.doubts.append(COOPERATION)
        return places

    def agree(self, one: Trace, other: Trace) -> bool:
        """On the places that both store to, and whose values are known."""
        for place in one.written.keys() & other.written.keys():
            if one.written[place] is None or other.written[place] is None:
                unknown = ", ".join(sorted(one.unknown | other.unknown)) or "a stored value"
                self.doubts.append(f"the tracer does not model {unknown}")
            elif one.written[place] != other.written[place] and not self.close(one, other, place):
                return False
        return True

    def close(self, one: Trace, other: Trace, place: Place) -> bool:
        """Whether `place` is in a float whose two values are within the case's tolerance."""
        (number, offset), values = place, []
        buffer = self.case.call.buffers[number]
        size, sign = int(buffer["bits"]) // 8, 1 << int(buffer["bits"]) - 1
        for trace in (one, other):
            data = [trace.written.get((number, offset // size * size + n)) for n in range(size)]
            bits = sum((byte or 0) << 8 * n for n, byte in enumerate(data))
            values.append(sign - bits if bits & sign else bits)
        return "f" in buffer["type"] and 0 < self.case.ulp >= abs(values[0] - values[1])

    def doubt(self) -> str | None:
        if not (self.case.whole or self.stock.writers or self.other.writers):
            return "no traced thread stores anything"
        return self.doubts[0] if self.doubts else None


def require(holds: bool) -> None:
    if not holds:
        raise BenchError("WRONG RESULT")
