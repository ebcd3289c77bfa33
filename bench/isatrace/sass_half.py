"""What the instructions of sm_90 that work on a pair of f16 or bf16 values compute."""

import functools
import math
from collections.abc import Callable

from .arith import BF16, Format, Real, clamp, flush, fma, pick, to_bits, to_float
from .machine import Unknown
from .sass_ops import FLOAT_ORDER, LOGIC, Mods, Row, among, fsetp

Pair = tuple[int, int]  # the bits of the low half and of the high half


def format_of(m: Mods) -> Format:
    return BF16 if among(m, "BF16(_V2)?") else 16


def lanes(m: Mods, *pairs: Pair) -> list[list[float]]:
    """The operands of the low half, and those of the high half."""
    form = format_of(m)
    return [
        [to_float(flush(bits, form) if "FTZ" in m else bits, form) for bits in lane]
        for lane in zip(*pairs, strict=True)
    ]


def rounded(m: Mods, x: Real) -> int:
    form = format_of(m)
    if "SAT" in m:
        x = clamp(x)
    if "RELU" in m and x <= 0:
        x = 0.0
    bits = to_bits(x, form, among(m, "RZ", "RN"))
    if "SATFINITE" in m and math.isinf(to_float(bits, form)):
        bits -= 1
    return flush(bits, form) if "FTZ" in m else bits


def pack(low: int, high: int) -> int:
    return high << 16 | low


def arithmetic(function: Callable[..., Real], m: Mods, *pairs: Pair) -> int:
    return pack(*(rounded(m, function(*lane)) for lane in lanes(m, *pairs)))


def add(a: float, b: float) -> Real:
    return fma(a, 1.0, b)


def minmax(m: Mods, smaller: int, *pairs: Pair) -> int:
    def choose(*xs: float) -> float:
        poisoned = "NAN" in m and any(map(math.isnan, xs))
        return math.nan if poisoned else pick(min if smaller else max, *xs)

    return arithmetic(choose, m, *pairs)


def compare(m: Mods, a: Pair, b: Pair, other: int) -> tuple[int, ...]:
    test = tuple(mod for mod in m if mod not in ("BF16_V2", "BF"))
    return tuple(fsetp(test, x, y, other)[0] for x, y in lanes(m, a, b))


def hset(m: Mods, a: Pair, b: Pair, other: int) -> int:
    true = to_bits(1, format_of(m)) if "BF" in m else 0xFFFF
    return pack(*(true * holds for holds in compare(m, a, b, other)))


def merge(m: Mods, low: float, rest: int) -> int:
    if rest:
        raise Unknown("F2FP.MERGE_C into a register other than RZ")
    return rounded(m, low)


# As sass_ops.ALU. The source type p is a Pair, after its swizzle and its signs.
KIND, LIMITS = "( BF16_V2)?", "( FTZ)?( SAT| RELU)?"
CONVERT = "F2FP( SATFINITE)?( RELU)? B?F16 F32"
PAIRED: list[Row] = [
    (f"HADD2{KIND}{LIMITS}", "u", "pp", functools.partial(arithmetic, add)),
    (f"H(MUL2|FMA2( MMA)?){KIND}{LIMITS}", "u", "ppp", functools.partial(arithmetic, fma)),
    ("HADD2 F32", "f", "pp", lambda m, a, b: add(*lanes(m, a, b)[0])),
    (f"HMNMX2{KIND}( FTZ)?( NAN)?", "u", "ppu", lambda m, a, b, p: minmax(m, p, a, b)),
    (f"VHMNMX{KIND}( FTZ)?( NAN)?", "u", "pppu", lambda m, a, b, c, p: minmax(m, p, a, b, c)),
    (f"HSETP2{KIND} {FLOAT_ORDER}( FTZ)?{LOGIC}", "u", "ppu", compare),
    (f"HSET2{KIND}( BF)? {FLOAT_ORDER}( FTZ)?{LOGIC}", "u", "ppu", hset),
    (f"{CONVERT} PACK_AB( RZ)?", "u", "ff", lambda m, a, b: pack(rounded(m, b), rounded(m, a))),
    (f"{CONVERT} MERGE_C( RZ)?", "u", "fu", merge),
]
