"""Records the launches that reach the stand-in driver."""

import contextlib
import ctypes
import json
import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import gpuidx


class Config(ctypes.Structure):
    _fields_ = (
        ("grid", ctypes.c_uint * 3),
        ("block", ctypes.c_uint * 3),
        ("shared", ctypes.c_uint),
        ("stream", ctypes.c_void_p),
    )


@dataclass
class Launch:
    name: str
    grid: list[int]
    block: list[int]
    shared: int
    stream: int | None
    args: list[str]


def parameter_sizes(ptx, name):
    parameters = re.search(rf"\.entry {re.escape(name)}\((.*?)\)", ptx, re.S)[1]
    found = re.findall(r"\.param.*? \.[buf](\d+) [^\[\n]*(?:\[(\d+)\])?", parameters)
    return [int(bits) // 8 * int(count or 1) for bits, count in found]


@contextlib.contextmanager
def recording(ptx="", refuses=lambda name: False):
    """Yields a list that fills with the launches. Reading their arguments takes the PTX."""
    launches = []

    @ctypes.CFUNCTYPE(
        ctypes.c_int, ctypes.c_char_p, ctypes.POINTER(Config), ctypes.POINTER(ctypes.c_void_p)
    )
    def on_launch(name, config, arguments):
        name, config = name.decode(), config.contents
        sizes = parameter_sizes(ptx, name) if ptx else []
        args = [ctypes.string_at(arguments[n], size).hex() for n, size in enumerate(sizes)]
        shape = list(config.grid), list(config.block), config.shared, config.stream
        launches.append(Launch(name, *shape, args))
        return 701 if refuses(name) else 0  # CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES

    slot = ctypes.c_void_p.in_dll(ctypes.CDLL("libcuda.so.1"), "standinOnLaunch")
    slot.value = ctypes.cast(on_launch, ctypes.c_void_p).value
    try:
        yield launches
    finally:
        slot.value = None


def plan_in(cubin):
    """By include/gpuidx/Runtime/Parcel.h."""
    parcel = cubin[cubin.rindex(b"gpuidxP1") :]
    code, plan = struct.unpack_from("<2I", parcel, 16)
    return parcel[28 + code :][:plan]


def check_planned(test, ptx, cubin, run):
    """Requires `run` to launch what gpuidx-plan makes of the front end's own launch."""
    # The router tries that last, and the program gets its error.
    with recording(ptx, refuses=bool) as launches, contextlib.suppress(Exception):
        run()
    given = launches[-1]
    with recording(ptx) as launches:
        run()
    (made,) = launches

    plan = plan_in(cubin)
    test.assertIn(given.name, gpuidx.Plan(plan))
    Path("kernel.plan").write_bytes(plan)
    command = ["gpuidx-plan", "kernel.plan", "--json", f"--kernel={given.name}"]
    command += ["--grid={},{},{}".format(*given.grid), "--block={},{},{}".format(*given.block)]
    command += [f"--arg=bytes:{arg}" for arg in given.args]
    chosen = json.loads(subprocess.check_output(command))
    shape = chosen["grid"], chosen["block"], given.shared, given.stream
    test.assertEqual(made, Launch(chosen["kernel"], *shape, chosen["args"]))
    return made
