"""Runs a front end's script on the stand-in driver, and records each launch that reaches it.

frontends.py starts this twice in the front ends' own Python. The first run keeps what each launch
leaves in the device's memory, and the second, with gpuidx, compares with that.
"""

import argparse
import ctypes
import functools
import gc
import importlib
import json
import os
import re
import runpy
import statistics
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import isatrace
import numpy as np
from isatrace.machine import Kernel, Launch, Trace, TraceError
from numpy.typing import NDArray

from . import BenchError
from .threads import Threads

Bytes = NDArray[np.uint8]


class Several(ctypes.Structure):
    _fields_ = (("start", ctypes.c_void_p), ("size", ctypes.c_size_t))

    def view(self) -> Bytes:
        return np.frombuffer((ctypes.c_char * self.size).from_address(self.start), np.uint8)

    def spans(self) -> list["Several"]:
        return list((Several * self.size).from_address(self.start or 0))


class Record(ctypes.Structure):
    """As in test/StandIns/Record.h."""

    _fields_ = (
        ("image", Several),
        ("kernel", ctypes.c_char_p),
        ("grid", ctypes.c_uint * 3),
        ("block", ctypes.c_uint * 3),
        ("shared", ctypes.c_uint),
        ("arguments", Several),
        ("allocations", Several),
    )


@functools.cache
def kernels_of(image: bytes) -> dict[str, Kernel]:
    is_cubin = image.startswith(b"\x7fELF")
    with tempfile.NamedTemporaryFile(suffix=".cubin" if is_cubin else ".ptx") as file:
        # The toolkit's ptxas may be older than the front end's compiler.
        file.write(image if is_cubin else re.sub(rb"\.version 9\.\d+", b".version 9.0", image))
        file.flush()
        return isatrace.load(file.name)


def threads_of(record: Record) -> Threads:
    launch = Launch(list(record.grid), list(record.block), (), {}, "f32")
    launch.args = [span.view().tobytes() for span in record.arguments.spans()]
    launch.place({span.start: span.view().data for span in record.allocations.spans()})
    kernel = kernels_of(record.image.view().tobytes())[record.kernel.decode()]
    return Threads(kernel, launch, whole=False)


def without_addresses(memory: Bytes) -> Bytes:
    """A copy with zeros for the pointers, which are not the same in two runs."""
    memory = memory.copy()
    words = memory[: len(memory) // 8 * 8].view(np.uint64)
    ranges = re.findall(r"^(\w+)-(\w+)", Path("/proc/self/maps").read_text(), re.M)
    edges = np.array([int(edge, 16) for pair in ranges for edge in pair], np.uint64)
    (likely,) = np.nonzero(words >> 46 == 1)
    words[likely[np.searchsorted(edges, words[likely], "right") % 2 == 1]] = 0
    return memory


def difference(expected: Bytes, actual: Bytes, ulp: int) -> str | None:
    if len(expected) != len(actual):
        return f"has {len(actual)} bytes, and not {len(expected)}"
    (places,) = np.nonzero(expected != actual)
    if ulp:
        floats = places[:, None] // 4 * 4 + np.arange(4)
        a, b = (m[floats].view(np.uint32)[:, 0].astype(np.int64) for m in (expected, actual))
        places = places[abs(a - b) > ulp]
    return f"differs in {len(places)} bytes, first at {places[0]}" if len(places) else None


class Recorder:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.launches: list[dict[str, Any]] = []

    def record(self, record: Record, run: Callable[[], bool]) -> None:
        name = record.kernel.decode()
        launch: dict[str, Any] = {"kernel": name}
        self.launches.append(launch)
        memory = [span.view() for span in record.allocations.spans()]
        before = [allocation.copy() for allocation in memory]
        try:
            counted = re.search(self.options.kernel, name.split("__gpuidx_")[0])
            sample = self.count(record, launch) if counted else []
            if not run():
                raise BenchError("the PTX of its cubin was not kept")
            self.check_stores(sample, memory)
            self.compare(before, memory, launch)
        except (BenchError, TraceError) as error:
            launch["problem"] = str(error)

    @staticmethod
    def count(record: Record, launch: dict[str, Any]) -> list[Trace]:
        threads = threads_of(record)
        launch["instructions"] = statistics.fmean(t.counts["total"] for t in threads.sample)
        launch["threads"] = threads.launch.size
        launch["registers"] = next(iter(threads.kernel.registers.values()))
        return threads.sample

    @staticmethod
    def check_stores(sample: list[Trace], memory: list[Bytes]) -> None:
        """The machine code that was counted must do what its PTX did."""
        for trace in (t for t in sample if not t.cooperates):
            for (index, offset), byte in trace.written.items():
                if byte is not None and memory[index][offset] != byte:
                    raise BenchError(
                        f"the tracer's thread {trace.thread} and the CPU device disagree on byte "
                        f"{offset} of allocation {index + 1}"
                    )

    def compare(self, before: list[Bytes], memory: list[Bytes], launch: dict[str, Any]) -> None:
        """Only the allocations that a launch changed are kept."""
        launch["changes"] = False
        for index, (old, new) in enumerate(zip(before, memory, strict=True)):
            kept = self.options.folder / f"{len(self.launches)}-{index}.bytes"
            changes = not np.array_equal(old, new)
            launch["changes"] |= changes
            if changes and self.options.gpuidx is None:
                without_addresses(new).tofile(kept)
            elif changes or kept.exists():
                expected = np.fromfile(kept, np.uint8) if kept.exists() else without_addresses(old)
                if how := difference(expected, without_addresses(new), self.options.ulp):
                    raise BenchError(f"allocation {index + 1} {how}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gpuidx", choices=("enable", "exec"))
    parser.add_argument("--kernel", required=True)
    parser.add_argument("--ulp", type=int, required=True)
    options, sys.argv = parser.parse_known_args()
    if options.gpuidx == "enable":
        importlib.import_module("gpuidx").enable()
    # Freeing one of Taichi's arrays during a launch would wait for a lock that Taichi holds.
    gc.disable()
    recorder = Recorder(options)
    pointer = ctypes.POINTER(Record)

    def on_launch(record: Any, run: Any) -> None:
        try:
            recorder.record(record.contents, lambda: run(record))
        except BaseException:  # ctypes would print it, and go on
            traceback.print_exc()
            os._exit(1)

    callback = ctypes.CFUNCTYPE(None, pointer, ctypes.CFUNCTYPE(ctypes.c_bool, pointer))(on_launch)
    slot = ctypes.c_void_p.in_dll(ctypes.CDLL("libcuda.so.1"), "standinRecorder")
    slot.value = ctypes.cast(callback, ctypes.c_void_p).value
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    finally:
        slot.value = None
        Path("launches.json").write_text(json.dumps(recorder.launches))


if __name__ == "__main__":
    main()
