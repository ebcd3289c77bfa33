"""Launches random kernels in PTX as Taichi launches its own, and prints what each leaves.

usage: tasks.py LIBRARY FIRST-SEED COUNT [LAUNCH...]

LIBRARY stands for Taichi's. Each line ends with a checksum, which must not depend on gpuidx.
"""

import ctypes
import random
import struct
import sys
import threading
import zlib
from ctypes import byref, c_size_t, c_uint64, c_void_p

WORDS, ELEMENTS, TEMPORARIES_AT = 6, 4096, 32872
INPUT, OUTPUT, SCALE, BLOCK_SIZE = 24, 32, 40, 44
HEAD = """.visible .entry k_kernel_{}(.param .align 8 .b8 context[32])
{{
.reg .pred %p; .reg .b32 %r<99>, %i, %n, %x, %y, %sum; .reg .f32 %f;
.reg .b64 %block, %runtime, %left, %at, %z;
ld.param.u64 %block, [context]; cvta.to.global.u64 %block, %block;
ld.param.u64 %runtime, [context+8]; cvta.to.global.u64 %runtime, %runtime;
ld.global.u64 %left, [%runtime+32872];
"""
RELOAD = "ld.global.u64 %left, [%runtime+32872];"
# Each adds 1 to a temporary, in a way that is harder to see than the one before.
WRITES = [
    "atom.add.u32 %x, [%left+{0}], 1;",
    "ld.u32 %x, [%left+{0}]; add.s32 %x, %x, 1; st.u8 [%left+{0}], %x;",
    "shr.u32 %x, %i, 30; mad.wide.u32 %z, %x, 4, %left; atom.add.u32 %x, [%z+{0}], 1;",
    "setp.ge.s32 %p, %i, 0; mov.b64 %z, %at; @%p mov.b64 %z, %left; atom.add.u32 %x, [%z+{0}], 1;",
    "st.volatile.u64 [%left+64], %runtime; ld.volatile.u64 %z, [%left+64];"
    "ld.u64 %z, [%z+32872]; atom.add.u32 %x, [%z+{0}], 1;",
]


def serial(rng, number):
    """Leaves a count at 0, and three divisors after it."""
    lines = [f"ld.global.u32 %r{n}, [%block+{4 * n}];" for n in range(WORDS)]
    for n in range(3):
        a, b = rng.sample(range(WORDS), 2)
        lines.append(
            rng.choice(
                [
                    f"mov.b32 %r1{n}, %r{a};",
                    f"mov.b32 %r1{n}, %r{a};",
                    f"add.s32 %x, %r{a}, -2; max.s32 %r1{n}, %x, 1;",
                    f"mul.lo.s32 %r1{n}, %r{a}, %r{b};",
                    f"div.s32 %x, %r{a}, %r{b}; add.s32 %r1{n}, %x, 1;",
                    f"setp.lt.s32 %p, %r{a}, %r{b}; selp.b32 %r1{n}, 3, %r{b}, %p;",
                    f"mov.b32 %r1{n}, 5;",
                    f"ld.u32 %x, [%left+{4 * n}]; and.b32 %x, %x, 7; add.s32 %r1{n}, %x, 1;",
                ]
            )
        )
        lines.append(f"{RELOAD} st.u32 [%left+{4 + 4 * n}], %r1{n};")
    if rng.random() < 0.15:
        lines.append("setp.gt.s32 %p, %r0, 5; @%p st.u32 [%left+4], 7;")
    lines.append("mul.lo.s32 %x, %r10, %r11; mul.lo.s32 %x, %x, %r12; min.s32 %x, %x, 900;")
    return HEAD.format(f"{number}_serial") + "\n".join(lines) + "st.u32 [%left], %x; ret;}\n"


def window(rng):
    """Sums a thread's own part of shared memory, by a counter and by an address that walks."""
    step = rng.choice([4, 4, 4, 8])
    lines = ["mov.u32 %r50, %tid.x; mul.lo.s32 %r50, %r50, 32; mov.u64 %z, tile;"]
    lines.append("mad.wide.u32 %at, %r50, 4, %z;")
    lines += [f"add.s32 %x, %sum, {n * n}; st.shared.u32 [%at+{4 * n}], %x;" for n in range(24)]
    lines.append("ld.global.u32 %r51, [%block+20]; mov.b32 %r52, 0;\n$tap:")
    lines.append("ld.shared.u32 %x, [%at]; mad.lo.s32 %sum, %sum, 3, %x;")
    for tap in range(1, rng.randint(3, 9)):
        lines.append(f"add.s32 %x, %r50, %r52; add.s32 %x, %x, {tap}; mov.u64 %z, tile;")
        lines.append("mad.wide.s32 %z, %x, 4, %z; ld.shared.u32 %x, [%z];")
        lines.append("mad.lo.s32 %sum, %sum, 3, %x;")
    lines.append(f"add.s64 %at, %at, {step}; add.s32 %r52, %r52, 1;")
    return [*lines, "setp.ne.s32 %p, %r52, %r51; @%p bra $tap;"]


def loop(rng, number, races):
    lines = [
        "ld.u32 %n, [%left]; mov.u32 %x, %ctaid.x; mov.u32 %r0, %ntid.x; mov.u32 %y, %tid.x;",
        "mad.lo.s32 %i, %x, %r0, %y; setp.ge.s32 %p, %i, %n; @%p bra $done;",
        "mov.u32 %x, %nctaid.x; mul.lo.s32 %r0, %r0, %x;\n$round:",
        "mov.b32 %r1, %i; mov.b32 %r2, 0;",
    ]
    for n in range(3):
        source = f"[%left+{4 + 4 * n}]" if rng.random() < 0.8 else f"[%block+{4 * n}]"
        lines.append(f"{RELOAD} ld.u32 %r3, {source};")
        lines.append("div.s32 %r4, %r1, %r3; mul.lo.s32 %x, %r4, %r3; sub.s32 %x, %r1, %x;")
        if rng.random() < 0.3:
            lines.append("ld.global.v2.u32 {%r5, %r6}, [%block+8]; add.s32 %x, %x, %r6;")
        else:
            lines.append(f"ld.global.u32 %r5, [%block+{4 * rng.randrange(WORDS)}];")
        lines.append("mad.lo.s32 %r2, %r2, %r5, %x; mov.b32 %r1, %r4;")
    lines.append(f"and.b32 %r2, %r2, {ELEMENTS - 1}; ld.global.u64 %at, [%block+{INPUT}];")
    lines.append("mad.wide.s32 %at, %r2, 4, %at; ld.u32 %sum, [%at];")
    if races:
        lines.append(rng.choice(WRITES).format(rng.choice([4, 8, 12])))
    elif rng.random() < 0.3:
        lines.append("atom.add.u32 %x, [%left+16], %sum;")
    if rng.random() < 0.3:
        lines += window(rng)
    if rng.random() < 0.5:
        lines.append(f"ld.global.f32 %f, [%block+{SCALE}]; fma.rn.ftz.f32 %f, %f, %f, %f;")
        lines.append("mov.b32 %x, %f; xor.b32 %sum, %sum, %x;")
    if rng.random() < 0.3:
        lines.append("ld.global.u8 %x, [%block+4]; add.s32 %sum, %sum, %x;")
    lines.append(f"ld.global.u64 %at, [%block+{OUTPUT}]; mad.wide.s32 %at, %i, 4, %at;")
    lines.append("ld.u32 %x, [%at]; mad.lo.s32 %sum, %x, 7, %sum; st.u32 [%at], %sum;")
    lines.append("add.s32 %i, %i, %r0; setp.lt.s32 %p, %i, %n; @%p bra $round;\n$done: ret;}\n")
    return HEAD.format(f"{number}_range_for") + "\n".join(lines)


def call(name, *arguments):
    if status := getattr(DRIVER, name)(*arguments):
        sys.exit(f"{name} fails with {status}")


def made_by(name, *arguments):
    result = c_void_p()
    call(name, byref(result), *arguments)
    return result


def allocate(size):
    return made_by("cuMemAlloc_v2", c_size_t(size)).value


def write(address, data):
    call("cuMemcpyHtoD_v2", c_uint64(address), data, c_size_t(len(data)))


def copy(address, data):
    call("cuMemcpyHtoDAsync_v2", c_uint64(address), data, c_size_t(len(data)), None)


def read(address, size):
    data = ctypes.create_string_buffer(size)
    call("cuMemcpyDtoH_v2", data, c_uint64(address), c_size_t(size))
    return data.raw


class Program:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        # A loop that writes what it reads has one thread.
        self.races = rng.random() < 0.25
        kinds = ["serial", "range_for", *rng.choice([[], ["range_for"], ["serial", "range_for"]])]
        self.tasks = [f"k_kernel_{number}_{kind}" for number, kind in enumerate(kinds)]
        text = ".version 7.1\n.target sm_86\n.address_size 64\n"
        text += ".extern .shared .align 4 .b8 tile[4096];\n"
        for number, kind in enumerate(kinds):
            text += serial(rng, number) if kind == "serial" else loop(rng, number, self.races)
        self.module = made_by("cuModuleLoadData", text.encode())
        self.block, self.left = allocate(BLOCK_SIZE), allocate(128)
        self.arrays = [allocate(4 * ELEMENTS) for _ in range(3)]
        for array in self.arrays:
            write(array, rng.randbytes(4 * ELEMENTS))
        runtime = allocate(TEMPORARIES_AT + 8)
        write(runtime + TEMPORARIES_AT, struct.pack("Q", self.left))
        write(self.left, bytes(128))
        self.context = ctypes.create_string_buffer(struct.pack("4Q", self.block, runtime, 0, 0))

    def arguments(self):
        words = [self.rng.randint(1, 11) for _ in range(WORDS)]
        return struct.pack("6i2Qf", *words, *self.rng.sample(self.arrays, 2), self.rng.random())

    def changed(self, old):
        """In one argument."""
        new = self.arguments()
        at, size = self.rng.choice([*((4 * n, 4) for n in range(WORDS)), (INPUT, 16), (SCALE, 4)])
        return old[:at] + new[at : at + size] + old[at + size :]

    def launch(self, tasks, stream=None):
        for task in tasks:
            function = made_by("cuModuleGetFunction", self.module, task.encode())
            alone = self.races or task.endswith("serial")
            grid, block = (1, 1) if alone else (self.rng.choice([1, 3, 40]), 32)
            arguments = (c_void_p * 1)(ctypes.addressof(self.context))
            call("cuLaunchKernel", function, grid, 1, 1, block, 1, 1, 0, stream, arguments, None)

    def fresh(self):
        copy(self.block, self.arguments())
        self.launch(self.tasks)

    def stale(self):
        """The block is written in another way after the copy."""
        old = self.arguments()
        copy(self.block, old)
        write(self.block, self.changed(old))
        self.launch(self.tasks)

    def interleaved(self):
        """The temporaries are another launch's."""
        old = self.arguments()
        copy(self.block, old)
        self.launch(self.tasks[:1])
        copy(self.block, self.changed(old))
        self.launch(self.tasks[1:])

    def short(self):
        arguments = self.arguments()
        write(self.block, arguments)
        copy(self.block, arguments[:8])
        self.launch(self.tasks)

    def elsewhere(self):
        write(self.block, self.arguments())
        copy(self.arrays[0], bytes(BLOCK_SIZE))
        self.launch(self.tasks)

    def thread(self):
        """Another thread copies after this one."""
        copy(self.block, self.arguments())
        other = threading.Thread(target=lambda: (attach(), copy(self.block, self.arguments())))
        other.start()
        other.join()
        self.launch(self.tasks)

    def graph(self):
        """It runs after the block has changed."""
        copy(self.block, self.arguments())
        stream, graph = made_by("cuStreamCreate", 0), c_void_p()
        call("cuStreamBeginCapture_v2", stream, 0)
        self.launch(self.tasks, stream)
        call("cuStreamEndCapture", stream, byref(graph))
        ready = made_by("cuGraphInstantiateWithFlags", graph, c_uint64(0))
        write(self.block, self.arguments())
        call("cuGraphLaunch", ready, stream)

    def checksum(self):
        return zlib.crc32(
            b"".join(read(a, 4 * ELEMENTS) for a in self.arrays) + read(self.left, 20)
        )


def attach():
    call("cuCtxSetCurrent", made_by("cuDevicePrimaryCtxRetain", 0))


ctypes.CDLL(sys.argv[1])
DRIVER = ctypes.CDLL("libcuda.so.1")
call("cuInit", 0)
attach()
first, count = map(int, sys.argv[2:4])
for seed in range(first, first + count):
    program = Program(seed)
    for how in sys.argv[4:] or 3 * ["fresh", "stale", "stale", "interleaved", "thread"]:
        getattr(program, how)()
        print(seed, how, program.checksum(), flush=True)
