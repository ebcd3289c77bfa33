"""Runs kinds of loops in Taichi, and prints a checksum of each result."""

import ctypes
import zlib

import numpy as np
import taichi as ti

ti.init(arch=ti.cuda, enable_fallback=False, saturating_grid_dim=3, device_memory_GB=0.1)
Array = ti.types.ndarray()
Pair = ti.types.struct(rows=ti.i32, scale=ti.f32)
field = ti.field(ti.f32, (40, 50))


@ti.kernel
def transpose(b: Array, a: Array):
    for i, j in a:
        b[j, i] = a[i, j] * 2 + 1


@ti.kernel
def stencil(b: Array, a: Array):
    for i, j, k in ti.ndrange((1, a.shape[0] - 1), (1, a.shape[1] - 1), (1, a.shape[2] - 1)):
        around = a[i - 1, j, k] + a[i + 1, j, k] + a[i, j - 1, k] + a[i, j, k + 1]
        b[i, j, k] = 0.3 * a[i, j, k] + 0.1 * around


@ti.kernel
def roll(b: Array, a: Array, shift: ti.i32):
    for i, j in b:
        b[i, j] = a[(i + shift) % a.shape[0], (j - shift) % a.shape[1]]


@ti.kernel
def two_loops(b: Array, a: Array, pair: Pair):
    for i, j in ti.ndrange(pair.rows, a.shape[1] // 2):
        field[i, j] = a[i, 2 * j] * pair.scale
    for i, j in b:
        if i < 40 and j < 50:
            b[i, j] = field[i, j]


@ti.kernel
def vectors(b: ti.types.ndarray(ti.math.vec3, 2), a: ti.types.ndarray(ti.math.vec3, 2)):
    for at in ti.grouped(a):
        b[at] = a[at].zyx


@ti.kernel
def counted(b: Array, a: Array):
    """The second loop's bound comes from the first."""
    count = 1
    for i, j in a:
        ti.atomic_or(count, ti.cast(a[i, j] * 16, ti.i32))
    for i, j in ti.ndrange(count, b.shape[1]):
        b[i, j] = a[i, j]


def run(kernel, shape, *more, result=None):
    a = np.random.default_rng(1).random(shape, np.float32)
    b = np.zeros(result or shape, np.float32)
    kernel(b, a, *more)
    print(kernel.__name__, shape, np.count_nonzero(b), zlib.crc32(b))


for shape in (30, 50), (1, 7), (64, 1):
    run(transpose, shape, result=shape[::-1])
for shape in (9, 10, 11), (3, 3, 3), (5, 2, 5):
    run(stencil, shape)
for shift in 3, -40:
    run(roll, (30, 50), shift)
run(two_loops, (45, 60), Pair(20, 1.5))
run(vectors, (20, 30, 3))
run(counted, (30, 50))


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_void_p, ctypes.POINTER(ctypes.c_void_p))
def change_shift(name, _config, arguments):
    """The block then differs from Taichi's copy. The stand-in's memory is the host's."""
    if b"range_for" in name:
        block = ctypes.c_void_p.from_address(arguments[0]).value
        ctypes.c_int.from_address(block + 32).value = 3
    return 0


hook = ctypes.c_void_p.in_dll(ctypes.CDLL("libcuda.so.1"), "standinOnLaunch")
hook.value = ctypes.cast(change_shift, ctypes.c_void_p).value
run(roll, (30, 50), 11)
hook.value = None
